"""What the loop, the losses and the export ask of a network, whichever encoder it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Self

import torch
from torch import Tensor, nn

from zhtag.errors import ModelError
from zhtag.text.arrays import Floats
from zhtag_export.network.named import ModulesByName, ParametersByName


class TaggingNetwork(nn.Module, ABC):
    """An encoder, and a linear layer for each head."""

    heads: ModulesByName
    transitions: ParametersByName  # Of the heads that have a CRF.

    @abstractmethod
    def encode(self, rows: Tensor) -> Tensor:
        """Hidden states, for rows of tokens padded with 0."""

    def logits(self, name: str, hidden: Tensor, owners: Tensor) -> Tensor:
        """`owners` numbers each position's sample from 1, with 0 for padding."""
        logits: Tensor = self.heads[name](hidden)
        return logits

    def forward(self, input_ids: Tensor) -> dict[str, Tensor]:
        hidden = self.encode(input_ids)
        owners = (input_ids > 0) * torch.arange(1, len(input_ids) + 1, device=input_ids.device)[:, None]
        return {name: self.logits(name, hidden, owners) for name in self.heads}

    def tensors(self) -> dict[str, Floats]:
        return {name: each.float().cpu().numpy().copy() for name, each in self.state_dict().items()}

    def filled(self, tensors: Mapping[str, Floats]) -> Self:
        try:
            self.load_state_dict({name: torch.tensor(each) for name, each in tensors.items()})
        except RuntimeError as error:
            raise ModelError(f"the tensors do not fit the configuration and heads: {error}") from None
        return self.eval()
