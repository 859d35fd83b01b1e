"""Keeping the heads that a run does not teach: they must go on saying what the base says."""

from collections.abc import Sequence

from torch import Tensor

from zhtag.errors import InputError
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.training.losses import divergence

_WEIGHT = 2.0


def rehearsal_losses(
    heads: Sequence[str],
    network: TaggingNetwork,
    hidden: Tensor,
    original: TaggingNetwork,
    before: Tensor,
    batch: Packed,
) -> list[Tensor]:
    losses = []
    for name in heads:
        now, then = network.logits(name, hidden, batch.owners), original.logits(name, before, batch.owners)
        losses.append(_WEIGHT * divergence(now, then, batch.text, 2))
    return losses


def refuse_unlabelled(data: Data) -> None:
    """For a run with nothing to rehearse."""
    for corpus in data.corpora:
        if not corpus.source.tasks:
            raise InputError(
                f"--text {corpus.source.file} has no effect: the base has no other head that could drift"
            )
