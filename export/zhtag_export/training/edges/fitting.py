"""The loop that fits an edge network. It takes minutes on one core, so it keeps no checkpoint."""

import logging
from collections.abc import Iterator

import torch
from torch.nn import functional

from zhtag.text.arrays import Floats, Ids
from zhtag_export.network.edges import EdgeNetwork

_DECAY = 0.02
_WARM_UP = 0.02  # Of the steps.
_REPORTS = 5

log = logging.getLogger("zhtag")


def fit(network: EdgeNetwork, batches: Iterator[tuple[Ids, Floats]], steps: int, rate: float) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=_DECAY, fused=True)
    network.train()
    losses = []
    for step, (tokens, wanted) in zip(range(1, steps + 1), batches, strict=False):
        progress = (step - 0.5) / steps
        optimizer.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, 1 - progress)
        targets = torch.from_numpy(wanted)
        counts = ~targets.isnan()
        loss = functional.binary_cross_entropy_with_logits(
            network(tokens), targets.nan_to_num(), counts.float()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
        if step % max(steps // _REPORTS, 100) == 0:
            log.info("edge network, step %d of %d: loss %.4f", step, steps, sum(losses) / len(losses))
            losses.clear()
    network.eval()
