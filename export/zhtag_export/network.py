"""The tagger in torch: transformers' BERT with a linear layer for each head."""

from typing import Self

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel
from transformers.initialization import no_init_weights

from zhtag.errors import ModelError
from zhtag.model.manifest import Head
from zhtag.text.arrays import Floats
from zhtag_export.checkpoint import Checkpoint


class Network(nn.Module):
    def __init__(self, config: BertConfig, heads: dict[str, Head]) -> None:
        super().__init__()
        self.bert = BertModel(config, add_pooling_layer=False)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(config.hidden_size, len(head.labels)) for name, head in heads.items()}
        )

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> Self:
        with no_init_weights():  # Drawing numbers that are about to be overwritten takes seconds.
            network = cls(checkpoint.config, checkpoint.heads)
        try:
            network.load_state_dict({name: torch.tensor(each) for name, each in checkpoint.tensors.items()})
        except RuntimeError as error:
            raise ModelError(f"the tensors do not fit the configuration and heads: {error}") from None
        return network.eval()

    def tensors(self) -> dict[str, Floats]:
        return {name: each.float().cpu().numpy().copy() for name, each in self.state_dict().items()}

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        hidden: Tensor = self.bert.embeddings(tokens, torch.zeros_like(tokens), positions)
        return hidden

    def through(self, hidden: Tensor, mask: Tensor, first: int = 0, last: int | None = None) -> Tensor:
        """Runs layers `first:last`, so that training can share frozen ones and look at a middle one."""
        for layer in list(self.bert.encoder.layer)[first:last]:
            hidden = layer(hidden, mask)
        return hidden

    def forward(self, input_ids: Tensor) -> dict[str, Tensor]:
        hidden = self.bert(input_ids, attention_mask=input_ids > 0).last_hidden_state
        return {name: head(hidden) for name, head in self.heads.items()}
