"""The loss on the files' labels for linear heads, with entities as whole sequences."""

import numpy as np
import torch
from torch import Tensor

from zhtag_export.data.samples import IGNORED
from zhtag_export.data.stream import Packed
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.training.chains import chain_loss, legal_steps
from zhtag_export.training.losses import partial_loss
from zhtag_export.training.run import Run

# The weight of each tag alone, beside the sequence. It keeps the best tags legal, and so decoding quick.
_ALONE = 0.2


class SequenceGoldLoss:
    """Heads are much of a small network's work, so each sees only the positions that teach it."""

    def __init__(self, run: Run, network: TaggingNetwork, device: torch.device) -> None:
        self._weights, self._network = run.plan.weights, network
        self._allowed = {
            name: torch.tensor(run.allowed.get(name, np.eye(len(head.labels), dtype=np.bool_)), device=device)
            for name, head in run.taught.items()
        }
        self._steps = {
            name: legal_steps(head, device)
            for name, head in run.taught.items()
            if head.kind == "entities" and name not in run.plan.auxiliary
        }

    def __call__(self, hidden: Tensor, batch: Packed) -> list[Tensor]:
        """One for each taught head, with its weight."""
        hidden, owners, losses = hidden.flatten(0, 1), batch.owners.flatten(), []
        for (name, allowed), labels in zip(self._allowed.items(), batch.labels.flatten(1), strict=True):
            at = (labels != IGNORED).nonzero()[:, 0]
            logits = self._network.heads[name](hidden.index_select(0, at))
            loss = partial_loss(logits, labels[at], allowed)
            if name in self._steps and len(at):
                loss = _ALONE * loss + chain_loss(logits, allowed[labels[at]], owners[at], self._steps[name])
            losses.append(self._weights.get(name, 1) * loss)
        return losses
