"""An endless, repeatable stream of packed batches, drawn from several corpora."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import torch
from torch import Tensor

from zhtag.text.arrays import Ids
from zhtag.text.document import BLANK, CLS, SEP, UNK
from zhtag.text.windows import SPECIAL_TOKENS
from zhtag_export.data.samples import IGNORED, LABELS, TOKEN

_ROW = 256  # Wide enough to pack tightly, narrow enough that attention stays cheap.
_MISFITS = 8


@dataclass
class Packed:
    """Samples side by side in rows. Each sees only itself, and its positions start at 0."""

    tokens: Tensor  # [row, column]
    positions: Tensor
    owners: Tensor  # Which sample of the batch, from 1; 0 is padding.
    labels: Tensor  # [head, row, column]

    @classmethod
    def of(cls, samples: Sequence[Ids], places: Sequence[tuple[int, int]], device: torch.device) -> Self:
        sizes = [sample.shape[1] + SPECIAL_TOKENS for sample in samples]
        rows = max(row for row, _ in places) + 1
        width = max(column + size for (_, column), size in zip(places, sizes, strict=True))
        heads = len(samples[0]) - LABELS
        # One array, so that it goes to the device in one copy.
        planes = np.zeros((3 + heads, rows, width), np.int64)
        tokens, positions, owners, labels = planes[0], planes[1], planes[2], planes[3:]
        labels[:] = IGNORED
        for index, (row, start) in enumerate(places):
            sample, end = samples[index], start + sizes[index]
            tokens[row, start], tokens[row, end - 1] = CLS, SEP
            tokens[row, start + 1 : end - 1] = sample[TOKEN]
            positions[row, start:end] = np.arange(end - start)
            owners[row, start:end] = index + 1
            labels[:, row, start + 1 : end - 1] = sample[LABELS:]
        tensor = torch.from_numpy(planes).to(device)
        return cls(tensor[0], tensor[1], tensor[2], tensor[3:])

    @property
    def text(self) -> Tensor:
        """The positions whose labels mean something."""
        return (self.tokens > BLANK) | (self.tokens == UNK)

    @property
    def mask(self) -> Tensor:
        """What to add to attention's scores, in the type that they will have."""
        others = self.owners[:, None, :, None] != self.owners[:, None, None, :]
        place = others.device.type
        kind = torch.get_autocast_dtype(place) if torch.is_autocast_enabled(place) else torch.float32
        return torch.zeros_like(others, dtype=kind).masked_fill_(others, -torch.inf)


class Stream:
    """A batch depends only on the seed, its number and `cursors`, so a run resumes exactly."""

    def __init__(
        self,
        corpora: Sequence[Sequence[Ids]],
        shares: Sequence[float],
        augment: Callable[[Ids, Callable[[], Ids], random.Random], Ids],
        batch_tokens: int,
        window: int,
        seed: int,
        row_tokens: int | None = None,
    ) -> None:
        self._corpora, self._shares, self._augment, self._seed = corpora, shares, augment, seed
        self._width = max(min(row_tokens or _ROW, batch_tokens), window)
        self._rows = max(batch_tokens // self._width, 1)
        self._orders: dict[int, tuple[int, list[int]]] = {}
        self.batch_tokens = self._rows * self._width
        self.cursors = [0] * len(corpora)
        tokens = sum(sample.shape[1] + SPECIAL_TOKENS for corpus in corpora for sample in corpus)
        # A row's last gap averages half a sample.
        gap = tokens / sum(map(len, corpora)) / 2
        self.steps_per_epoch = max(round(tokens / (self._rows * (self._width - gap))), 1)

    def _next(self, index: int) -> Ids:
        corpus = self._corpora[index]
        epoch, place = divmod(self.cursors[index], len(corpus))
        shuffled_for, order = self._orders.get(index, (None, []))
        if shuffled_for != epoch:
            order = np.random.default_rng([self._seed, index, epoch]).permutation(len(corpus)).tolist()
            self._orders[index] = epoch, order
        return corpus[order[place]]

    def _any(self, index: int, rng: random.Random) -> Ids:
        return rng.choice(self._corpora[index])

    def draw(self, step: int) -> tuple[list[Ids], list[tuple[int, int]]]:
        """A batch's samples, and the row and column of each."""
        rng = random.Random(f"{self._seed} {step}")
        used = np.zeros(self._rows, np.intp)
        samples: list[Ids] = []
        places: list[tuple[int, int]] = []
        misfits = 0
        while misfits < _MISFITS:
            (index,) = rng.choices(range(len(self._corpora)), self._shares)
            another = partial(self._any, index, rng)
            # A sample that did not fit waits for the next batch, while any short ones fill the gaps.
            sample = self._augment(another() if misfits else self._next(index), another, rng)
            size = sample.shape[1] + SPECIAL_TOKENS
            row = int((used + size <= self._width).argmax())
            if used[row] + size > self._width:
                misfits += 1
                continue
            samples.append(sample)
            places.append((row, int(used[row])))
            used[row] += size
            if not misfits:
                self.cursors[index] += 1
        return samples, places

    def draw_repeated(self, step: int) -> tuple[list[Ids], list[tuple[int, int]]]:
        """As `draw`, but the first epoch's batches come again and again."""
        step %= self.steps_per_epoch
        if step == 0:
            self.cursors = [0] * len(self.cursors)
        return self.draw(step)
