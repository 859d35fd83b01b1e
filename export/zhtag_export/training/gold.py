"""The loss on the labels that the files give."""

import torch
from torch import Tensor

from zhtag_export.data.stream import Packed
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.training.losses import crf_loss, label_loss, partial_loss
from zhtag_export.training.run import Run


class GoldLoss:
    def __init__(self, run: Run, network: TaggingNetwork, device: torch.device) -> None:
        self._run, self._network = run, network
        self._allowed = {name: torch.tensor(table, device=device) for name, table in run.allowed.items()}

    def __call__(self, hidden: Tensor, batch: Packed) -> list[Tensor]:
        """One for each taught head, with its weight."""
        network, losses = self._network, []
        for name, labels in zip(self._run.taught, batch.labels, strict=True):
            logits = network.logits(name, hidden, batch.owners)
            if name in network.transitions:
                loss = crf_loss(logits, labels, batch.owners, network.transitions[name])
            elif name in self._allowed:
                loss = partial_loss(logits, labels, self._allowed[name])
            else:
                loss = label_loss(logits, labels)
            losses.append(self._run.plan.weights.get(name, 1) * loss)
        return losses
