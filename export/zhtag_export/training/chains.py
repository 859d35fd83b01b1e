"""A loss on whole sequences of tags, normalised over those that are legal, as the decoder's scores are.

A loss on each tag alone leaves a doubtful name half tagged. This one learns how likely the whole name is,
and needs no learned transitions, which would slow the decoder.
"""

import torch
from torch import Tensor

from zhtag.model.manifest import Head
from zhtag.text.edges import FREE
from zhtag.text.schemes import bio, bmes
from zhtag_export.network.layout import Layout

_ILLEGAL = 1e-12  # Not zero, since samples that were cut at a window's end may be joined mid-entity.


def legal_steps(head: Head, device: torch.device) -> Tensor:
    """[label before, label after]"""
    allowed = (bmes if head.kind == "words" else bio)(head.labels).allowed[FREE]
    return torch.tensor(allowed, device=device).double().clamp(min=_ILLEGAL)


def _forward(weights: Tensor, steps: Tensor) -> Tensor:
    """What reaches each label from before, up to a factor for each position. [position, row, label]"""
    reaching = torch.ones_like(weights)
    for weight, here, following in zip(weights, reaching, reaching[1:], strict=False):
        torch.mm(weight * here, steps, out=following)
        following /= following.sum(1, keepdim=True)
    return reaching


@torch.no_grad()
def marginals(weights: Tensor, lengths: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
    """Each label's share of the legal sequences' weight, and the logarithm of each row's total.

    `weights` is [row, position, label]. Shares past a row's length are 0.
    """
    weights = weights.transpose(0, 1)
    positions = torch.arange(len(weights), device=weights.device)[:, None]
    live = positions < lengths
    weights = torch.where(live[..., None], weights, 1)
    mirrored = torch.where(live, lengths - 1 - positions, positions)[..., None].expand_as(weights)
    before = weights * _forward(weights, steps)
    shares = before * _forward(weights.gather(0, mirrored), steps.T).gather(0, mirrored)
    shares *= live[..., None] / shares.sum(2, keepdim=True)
    growth = torch.where(positions + 1 < lengths, before @ steps.sum(1), before.sum(2))
    return shares.transpose(0, 1), (growth.log() * live).sum(0)


def _layout(owners: Tensor) -> Layout:
    return Layout(owners[None], torch.ones_like(owners, dtype=torch.bool)[None])


def chain_loss(logits: Tensor, allowed: Tensor, owners: Tensor, steps: Tensor) -> Tensor:
    """The mean over positions. Any sequence is right whose every label is `allowed` at its position.

    The tensors have a row for each position, and `owners` says whose sample that is.
    """
    layout = _layout(owners)
    scores = layout.apart(logits.float()[None])
    weights = scores.detach().double().softmax(2)
    both = torch.cat([weights, weights * layout.apart(allowed[None])])
    shares, totals = marginals(both, layout.lengths.repeat(2), steps)
    (legal_shares, right_shares), (legal_totals, right_totals) = shares.chunk(2), totals.chunk(2)
    loss = (legal_totals - right_totals).sum().float()
    # The gradient is the difference of the shares, so autograd need not follow the recursion:
    # `slope` has that gradient, and adds nothing to the value.
    slope = (scores * (legal_shares - right_shares).float()).sum()
    return (loss + slope - slope.detach()) / len(owners)


def chain_chances(logits: Tensor, owners: Tensor, steps: Tensor) -> Tensor:
    """Each label's chance at each position, over the legal sequences."""
    layout = _layout(owners)
    shares, _ = marginals(layout.apart(logits[None]).double().softmax(2), layout.lengths, steps)
    return layout.together(shares)[0].float()


def soft_chain_loss(logits: Tensor, wanted: Tensor, owners: Tensor, steps: Tensor) -> Tensor:
    """As `chain_loss`, for the cross-entropy against sequences whose `chain_chances` are `wanted`."""
    layout = _layout(owners)
    scores = layout.apart(logits.log_softmax(1)[None])
    shares, totals = marginals(scores.detach().double().exp(), layout.lengths, steps)
    slope = (scores * shares.float()).sum()  # It has the gradient of the totals.
    expected = (scores * layout.apart(wanted[None])).sum()
    return (totals.sum().float() + slope - slope.detach() - expected) / len(owners)
