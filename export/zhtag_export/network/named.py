"""Containers keyed by head names. torch's own refuse a name that a module has, such as `type` or `train`."""

from collections.abc import Mapping

from torch import Tensor, nn


class _ByName(nn.Module):
    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)  # torch would take `self.training = …` for a head of that name.


class ModulesByName(_ByName, nn.ModuleDict):
    def __setitem__(self, key: str, module: nn.Module) -> None:
        self._modules[key] = module


class ParametersByName(_ByName):
    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self._parameters.update({name: nn.Parameter(each) for name, each in tensors.items()})

    def items(self) -> list[tuple[str, nn.Parameter]]:
        return list(self.named_parameters())

    def __contains__(self, name: str) -> bool:
        return name in self._parameters

    def __getitem__(self, name: str) -> nn.Parameter:
        return dict(self.items())[name]
