"""What a lexicon student should say of each token of the unlabelled text. It is asked once, before training.

A transformer is many times slower than its student, so asking about each batch would take most of the run.
"""

import logging
import time
from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor

from zhtag.model.manifest import Head
from zhtag.text.arrays import Ids
from zhtag_export.data.samples import IGNORED
from zhtag_export.data.stream import Packed
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.training.chains import chain_chances, legal_steps, soft_chain_loss
from zhtag_export.training.gold import ALONE

_CPU_ROWS, _GPU_ROWS = 64, 1024
_REPORT_SECONDS = 10

log = logging.getLogger("zhtag")


class Answers:
    """The last row of a sample numbers its tokens, so their answers follow them through augmentation."""

    def __init__(self, heads: Mapping[str, Head], temperature: float, device: torch.device) -> None:
        self._heads, self._temperature, self._device = heads, temperature, device
        entity_heads = {name: head for name, head in heads.items() if head.kind == "entities"}
        self._steps = {name: legal_steps(head, device) for name, head in entity_heads.items()}
        self._chances: dict[str, Tensor] = {}  # [the token's number, label]

    @torch.no_grad()
    def collect(self, samples: Sequence[Ids], ask: Callable[[Packed], Mapping[str, Tensor]]) -> None:
        """`ask` gives each head's logits."""
        count = sum(sample.shape[1] for sample in samples)
        for name, head in self._heads.items():
            self._chances[name] = torch.zeros(count, len(head.labels), dtype=torch.half, device=self._device)
        samples = sorted(samples, key=lambda sample: sample.shape[1])  # So that rows need little padding.
        rows = _GPU_ROWS if self._device.type == "cuda" else _CPU_ROWS
        reported = time.monotonic()
        for low in range(0, len(samples), rows):
            group = samples[low : low + rows]
            batch = Packed.of(group, [(row, 0) for row in range(len(group))], self._device)
            self._store(batch, ask(batch))
            if time.monotonic() - reported > _REPORT_SECONDS:
                log.info("the teacher has answered for %d of %d samples", low + len(group), len(samples))
                reported = time.monotonic()

    def _store(self, batch: Packed, logits: Mapping[str, Tensor]) -> None:
        at, numbers, owners = _numbered(batch)
        if not len(at):
            return
        for name, table in self._chances.items():
            softened = logits[name].flatten(0, 1)[at].float() / self._temperature
            steps = self._steps.get(name)
            chances = softened.softmax(1) if steps is None else chain_chances(softened, owners, steps)
            table[numbers] = chances.half()

    def losses(self, hidden: Tensor, batch: Packed, network: TaggingNetwork) -> dict[str, Tensor]:
        """Each head's, or none for a batch without unlabelled text."""
        at, numbers, owners = _numbered(batch)
        if not len(at):
            return {}
        hidden = hidden.flatten(0, 1).index_select(0, at)
        losses = {}
        for name, table in self._chances.items():
            wanted = table[numbers].float()
            wanted /= wanted.sum(1, keepdim=True)  # Rounding has moved the sums off 1.
            softened = network.heads[name](hidden).float() / self._temperature
            loss = torch.nn.functional.cross_entropy(softened, wanted)
            if name in self._steps:
                loss = ALONE * loss + soft_chain_loss(softened, wanted, owners, self._steps[name])
            losses[name] = loss * self._temperature**2
        return losses


def _numbered(batch: Packed) -> tuple[Tensor, Tensor, Tensor]:
    """The positions that have an answer, with their numbers and owners."""
    numbers = batch.labels[-1].flatten()
    at = (numbers != IGNORED).nonzero()[:, 0]
    return at, numbers[at], batch.owners.flatten()[at]
