"""Losses over packed rows. The plain ones select nothing, so a GPU never has to wait for a count."""

import torch
from torch import Tensor
from torch.nn import functional

from zhtag_export.data.samples import IGNORED
from zhtag_export.network.layout import Layout


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum().clamp(min=1)


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Zero for a head that no sample of the batch labels."""
    each = functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="none")
    return masked_mean(each, labels.flatten() != IGNORED)


def partial_loss(logits: Tensor, labels: Tensor, allowed: Tensor) -> Tensor:
    """Where each label stands for a row of `allowed`: any label that the row allows is right."""
    scores = functional.log_softmax(logits.float(), -1).masked_fill(~allowed[labels.clamp(min=0)], -torch.inf)
    return masked_mean(-scores.logsumexp(-1), labels != IGNORED)


def divergence(logits: Tensor, target: Tensor, mask: Tensor, temperature: float) -> Tensor:
    own, wanted = (functional.log_softmax(each.float() / temperature, -1) for each in (logits, target))
    return masked_mean((wanted.exp() * (wanted - own)).sum(-1), mask) * temperature**2


def crf_log_likelihood(emissions: Tensor, labels: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Of each row's labels, under a linear-chain CRF. Positions past a row's length are ignored."""
    live = torch.arange(labels.shape[1], device=labels.device) < lengths[:, None]
    gold = (emissions.gather(2, labels[..., None])[..., 0] * live).sum(1)
    gold = gold + (transitions[labels[:, :-1], labels[:, 1:]] * live[:, 1:]).sum(1)
    total, *steps = emissions.unbind(1)
    for at, step in enumerate(steps, 1):
        total = torch.where(live[:, at, None], (total[:, :, None] + transitions).logsumexp(1) + step, total)
    return gold - total.logsumexp(1)


def crf_loss(logits: Tensor, labels: Tensor, owners: Tensor, transitions: Tensor) -> Tensor:
    """For each labelled position. Whitespace has no label, and the chain skips it as the decoder does."""
    labelled = labels != IGNORED
    if not labelled.any():
        return logits.float().sum() * 0
    layout = Layout(owners, labelled)
    rows = crf_log_likelihood(layout.apart(logits.float()), layout.apart(labels), layout.lengths, transitions)
    return -rows.sum() / labelled.sum()
