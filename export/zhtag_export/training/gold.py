"""The loss on the labels that the files give."""

import numpy as np
import torch
from torch import Tensor

from zhtag_export.data.samples import IGNORED
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import TrainingSet
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.chains import chain_loss, legal_steps
from zhtag_export.training.losses import crf_loss, label_loss, partial_loss

# The weight of each tag alone, beside the sequence. It keeps the best tags legal, and so decoding quick.
ALONE = 0.2


class GoldLoss:
    def __init__(
        self, plan: Plan, training_set: TrainingSet, network: TaggingNetwork, device: torch.device
    ) -> None:
        self._weights, self._network = plan.weights, network
        self._of_head = self._of_linear_head if plan.head == "softmax" else self._of_crf_head
        self._allowed, self._steps = {}, {}
        for name, head in training_set.heads.items():
            only_itself = np.eye(len(head.labels), dtype=np.bool_)
            self._allowed[name] = torch.tensor(training_set.allowed.get(name, only_itself), device=device)
            if head.kind == "entities" and name not in plan.auxiliary:
                self._steps[name] = legal_steps(head, device)

    def __call__(self, hidden: Tensor, batch: Packed) -> list[Tensor]:
        """One for each taught head, with its weight."""
        return [
            self._weights.get(name, 1) * self._of_head(name, hidden, labels, batch.owners)
            for name, labels in zip(self._allowed, batch.labels, strict=True)
        ]

    def _of_linear_head(self, name: str, hidden: Tensor, labels: Tensor, owners: Tensor) -> Tensor:
        """Entities are learned as whole sequences of tags."""
        # Heads are much of a small network's work, so each sees only the positions that teach it.
        at = (labels.flatten() != IGNORED).nonzero()[:, 0]
        labels, owners = labels.flatten()[at], owners.flatten()[at]
        logits = self._network.heads[name](hidden.flatten(0, 1).index_select(0, at))
        allowed = self._allowed[name]
        loss = partial_loss(logits, labels, allowed)
        if name not in self._steps or not len(at):
            return loss
        return ALONE * loss + chain_loss(logits, allowed[labels], owners, self._steps[name])

    def _of_crf_head(self, name: str, hidden: Tensor, labels: Tensor, owners: Tensor) -> Tensor:
        logits = self._network.logits(name, hidden, owners)
        if name not in self._network.transitions:  # Parts of speech have none.
            return label_loss(logits, labels)
        return crf_loss(logits, labels, owners, self._network.transitions[name])
