"""How weights are updated: the optimisers, and the shape of their rate over a run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

Rate = Callable[[str], float]  # A parameter's peak rate, by its name.
Parameters = Mapping[str, nn.Parameter]


@dataclass(frozen=True)
class Method:
    optimizers: Callable[[Parameters, Rate], list[Optimizer]]
    warm_up: float  # Shares of the run.
    decay: float

    def rate_factor(self, progress: float, steps: int) -> float:
        return min((progress + 0.5 / steps) / self.warm_up, (1 - progress) / self.decay, 1)


def _adamw(parameters: Parameters, rate: Rate) -> list[Optimizer]:
    groups: dict[tuple[float, bool], list[nn.Parameter]] = {}
    for name, parameter in parameters.items():
        groups.setdefault((rate(name), parameter.ndim > 1), []).append(parameter)
    options = [
        {"params": each, "peak": peak, "weight_decay": 0.01 * decays}
        for (peak, decays), each in groups.items()
    ]
    return [torch.optim.AdamW(options, fused=True)]


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near 1."""
    tall = len(matrix) > matrix.shape[1]
    wide: Tensor = (matrix.T if tall else matrix) / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), wide, beta=3.4445)
    return wide.T if tall else wide


class _EachAlone(Optimizer):
    def __init__(self, parameters: Iterable[tuple[nn.Parameter, float]]) -> None:
        super().__init__([{"params": [each], "peak": peak} for each, peak in parameters], {"lr": 0.0})

    def update(self, parameter: Tensor, gradient: Tensor, state: dict[str, Tensor], rate: float) -> None:
        raise NotImplementedError

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            (parameter,) = group["params"]
            self.update(parameter, parameter.grad, self.state[parameter], group["lr"])


class Muon(_EachAlone):
    """Jordan and others (2024). torch's own computes in bfloat16, which most CPUs only emulate."""

    MOMENTUM, DECAY = 0.9, 0.1

    def update(self, parameter: Tensor, gradient: Tensor, state: dict[str, Tensor], rate: float) -> None:
        mean = state.setdefault("mean", torch.zeros_like(parameter)).lerp_(gradient, 1 - self.MOMENTUM)
        # This scale gives steps of AdamW's size.
        size = 0.2 * max(parameter.shape) ** 0.5
        parameter.mul_(1 - rate * self.DECAY)
        parameter.sub_(_orthogonal(gradient.lerp(mean, self.MOMENTUM)), alpha=rate * size)


class RowAdagrad(_EachAlone):
    """For a large table with sparse gradients: one sum of squares for each row."""

    def update(self, parameter: Tensor, gradient: Tensor, state: dict[str, Tensor], rate: float) -> None:
        if not state:
            state["squares"] = parameter.new_zeros(len(parameter))
        gradient = gradient.coalesce()
        rows, values = gradient.indices()[0], gradient.values()
        squares = state["squares"].index_add_(0, rows, values.square().mean(1))[rows]
        parameter.index_add_(0, rows, values / (squares.sqrt()[:, None] + 1e-10), alpha=-rate)


def _mixed(parameters: Parameters, rate: Rate) -> list[Optimizer]:
    pairs = "encoder.pairs.weight"
    matrices = [
        name
        for name, each in parameters.items()
        if each.ndim == 2 and name.startswith(("encoder.from_", "encoder.convolutions.", "encoder.lstm."))
    ]
    rest = {name: each for name, each in parameters.items() if name not in (pairs, *matrices)}
    optimizers = [*_adamw(rest, rate), Muon((parameters[name], rate(name)) for name in matrices)]
    if pairs in parameters:  # They may be frozen.
        optimizers.append(RowAdagrad([(parameters[pairs], rate(pairs))]))
    return optimizers


ADAMW = Method(_adamw, warm_up=0.06, decay=0.94)
MIXED = Method(_mixed, warm_up=0.005, decay=0.7)  # For the lexicon network.
