"""The best legal sequence of tags, and how likely each of its entities is."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp
from cython.cimports.zhtag.core.types import (
    CUT,
    EDGE_KINDS,
    Bytes,
    Double,
    DoubleRows,
    DoubleTables,
    Flag,
    Float,
    FloatRows,
    IdRows,
    Index,
)
from numpy.typing import NDArray

# Tags further from an entity than this have next to no say in it, and leaving them out bounds the work.
CONTEXT = cython.declare(Index, 10)
OUTSIDE = cython.declare(Index, 0)  # The label O.
ALL = cython.declare(Index, 0)  # The two sums of an entity's score: over all sequences, and those with it.
WITH_IT = cython.declare(Index, 1)


@cython.final
@cython.cclass
class Lattice:
    """One head's logits, [unit, label], with the edges and the scheme that say which paths are legal."""

    def __init__(self, logits: FloatRows, edges: Bytes, scheme: Any) -> None:
        self.logits, self.edges = logits, edges
        self.transitions, self.weights, self.masks = scheme.transitions, scheme.weights, scheme.masks
        self.opens, self.learned = scheme.opens.view(np.uint8), scheme.learned
        self.labels = len(self.opens)
        self.path = np.empty(len(logits), np.int32)
        self.best = np.empty((2, self.labels))
        self.before = np.empty((len(logits), self.labels), np.int32)
        start: Index = 0
        with cython.nogil:
            while start < len(logits):
                start = self._decode_line(start)

    def use(self, logits: FloatRows, edges: Bytes) -> None:
        """Goes on with copies of its logits and edges, which the caller may then change."""
        self.logits, self.edges = logits, edges

    def decode_again(self, unit: Index) -> tuple[int, int]:
        """After the logits or edges of this unit's line have changed. Returns that line."""
        while self.edges[unit] != CUT:
            unit -= 1
        return unit, self._decode_line(unit)

    def _decode_line(self, start: Index) -> Index:
        """Returns its end. Nothing depends on what lies across a cut."""
        end: Index = start + 1
        while self.edges[end] != CUT:
            end += 1
        # Each unit's best label bounds the best path from above. If they are legal, they are it.
        if self.learned or not self._take_best_labels(start, end):
            self._search(start, end, self.best, self.before)
        return end

    def _score(self, unit: Index, label: Index) -> Float:
        """Minus infinity if the edges around the unit rule the label out."""
        return (
            self.logits[unit, label] + self.masks[self.edges[unit] * EDGE_KINDS + self.edges[unit + 1], label]
        )

    def _best_label(self, unit: Index) -> Index:
        best: Index = 0
        highest: Float = self._score(unit, 0)
        label: Index
        for label in range(1, self.labels):
            score: Float = self._score(unit, label)
            if score > highest:
                best, highest = label, score
        return best

    def _take_best_labels(self, start: Index, end: Index) -> Flag:
        """Whether they are legal."""
        unit: Index
        for unit in range(start, end):
            self.path[unit] = self._best_label(unit)
            if unit > start and self.transitions[self.edges[unit], self.path[unit - 1], self.path[unit]] < 0:
                return False
        return True

    def _search(self, start: Index, end: Index, best: DoubleRows, before: IdRows) -> Flag:
        """Viterbi. The rows of `best` take turns as this unit's sums and the last one's."""
        unit: Index
        label: Index
        previous: Index
        for label in range(self.labels):
            best[start & 1, label] = self._score(start, label)
        for unit in range(start + 1, end):
            for label in range(self.labels):
                highest: Double = -INFINITY
                winner: Index = 0
                for previous in range(self.labels):
                    total: Double = (
                        best[~unit & 1, previous] + self.transitions[self.edges[unit], previous, label]
                    )
                    if total > highest:
                        winner, highest = previous, total
                best[unit & 1, label], before[unit, label] = highest + self._score(unit, label), winner

        last: Index = end - 1
        self.path[last] = 0
        for label in range(self.labels):
            if best[last & 1, label] > best[last & 1, self.path[last]]:
                self.path[last] = label
        for unit in range(last, start, -1):
            self.path[unit - 1] = before[unit, self.path[unit]]
        return True

    def best_path(self) -> NDArray[Any]:
        return np.asarray(self.path)

    def word_bounds(self) -> NDArray[Any]:
        """Of a BMES path: where each word starts, and then where the last one ends."""
        return np.append(np.asarray(self.opens).take(self.path).nonzero()[0], len(self.path))

    def entities(self, first: Index, last: Index) -> list[tuple[int, int, int]]:
        """Of a BIO path, in these lines: each entity's start, end and first label."""
        found = []
        start: Index
        for start in range(first, last):
            if self.opens[self.path[start]]:
                end: Index = start + 1
                while end < last and not self._ends_entity(self.path[end]):
                    end += 1
                found.append((start, end, self.path[start]))
        return found

    def _ends_entity(self, label: Index) -> Flag:
        return label == OUTSIDE or self.opens[label]

    def chances(self, entities: list[tuple[int, int, int]]) -> list[float]:
        """For each, the share of all legal sequences' probability that has it, with its label and ends."""
        sums: DoubleTables = np.empty((2, 2, self.labels))
        return [self._chance(start, end, sums) for start, end, _ in entities]

    def _chance(self, start: Index, end: Index, sums: DoubleTables) -> Double:
        """The forward algorithm. `sums` is [this unit or the last, ALL or WITH_IT, label]."""
        first: Index = max(start - CONTEXT, 0)
        unit: Index
        label: Index
        previous: Index
        total: Double = 1
        total_with_it: Double = 0
        for unit in range(first, min(end + CONTEXT, len(self.path))):
            highest: Float = self._score(unit, self._best_label(unit))
            scale: Double = 1 / max(total, 1e-300)  # Keeps the sums within a double's range.
            total = total_with_it = 0
            for label in range(self.labels):
                score: Float = self._score(unit, label)
                own: Double = scale * exp(score - highest) if score > -INFINITY else 0
                reaching: Double = unit == first
                reaching_with_it: Double = unit == first
                for previous in range(self.labels if own and unit > first else 0):
                    weight: Double = self.weights[self.edges[unit], previous, label]
                    reaching += sums[~unit & 1, ALL, previous] * weight
                    reaching_with_it += sums[~unit & 1, WITH_IT, previous] * weight
                if not self._agrees(unit, label, start, end):
                    reaching_with_it = 0
                sums[unit & 1, ALL, label] = own * reaching
                sums[unit & 1, WITH_IT, label] = own * reaching_with_it
                total += own * reaching
                total_with_it += own * reaching_with_it
        return total_with_it / max(total, 1e-300)

    def _agrees(self, unit: Index, label: Index, start: Index, end: Index) -> Flag:
        """Whether a sequence that has the entity `start:end` may give this label to this unit."""
        if unit == end:
            return self._ends_entity(label)
        return label == self.path[unit] or not start <= unit < end
