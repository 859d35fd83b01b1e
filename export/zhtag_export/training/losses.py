"""Losses over packed rows, written without selections so that a GPU never has to wait for a count."""

from torch import Tensor
from torch.nn import functional

from zhtag_export.training.samples import IGNORED


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Zero for a head that no sample of the batch labels."""
    each = functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="none")
    return masked_mean(each, labels.flatten() != IGNORED)


def divergence(logits: Tensor, target: Tensor, mask: Tensor, temperature: float) -> Tensor:
    own, wanted = (functional.log_softmax(each.float() / temperature, -1) for each in (logits, target))
    return masked_mean((wanted.exp() * (wanted - own)).sum(-1), mask) * temperature**2
