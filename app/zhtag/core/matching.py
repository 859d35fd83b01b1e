"""Folding a text for comparison, and finding a dictionary's entries in it."""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.tries import Trie
from cython.cimports.zhtag.core.types import INVISIBLE, JOIN, SPACE, Bytes, Ids, Index, Int, Ints
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray


def fold(text: str, folds: Ids, shapes: Bytes) -> tuple[NDArray[Any], NDArray[Any]]:
    """The folded code points, and where each came from. Invisible ones go, and a run of spaces is one."""
    code_array, source_array = np.empty(len(text), np.int32), np.empty(len(text), np.intp)
    codes: Ids = code_array
    sources: Ints = source_array
    count: Index = 0
    at: Index
    for at in range(len(text)):
        code: Int = ord(text[at])
        shape: Int = shapes[code]
        if shape == INVISIBLE or (shape == SPACE and count and codes[count - 1] == SPACE):
            continue
        codes[count], sources[count] = shape if shape <= SPACE else folds[code], at
        count += 1
    return code_array[:count], source_array[:count]


@cython.final
@cython.cclass
class FoldedText:
    """A document as entries are compared with it. Starts and ends count units, and offsets `codes`."""

    codes: Ids
    units: Index
    offsets: Ints  # Where each unit starts in `codes`; -1 inside an atom, where no match may.
    opening: Ints  # The unit that may start at each offset, or -1.
    closing: Ints  # The unit before which a match may end at each offset, or -1.

    def __init__(self, document: Document, folds: Ids, shapes: Bytes) -> None:
        self.codes, source_array = fold(document.spelt, folds, shapes)
        sources: Ints = source_array
        self.units = document.size
        self.offsets = np.full(document.size, -1, np.intp)
        self.opening = np.full(len(sources) + 1, -1, np.intp)
        self.closing = np.full(len(sources) + 1, -1, np.intp)
        offset: Index = 0
        unit: Index
        for unit in range(document.size):
            while sources[offset] < document._starts[unit]:
                offset += 1
            if document._edges[unit] != JOIN:
                self.offsets[unit], self.opening[offset] = offset, unit
            while sources[offset] < document._ends[unit]:
                offset += 1
            if document._edges[unit + 1] != JOIN:
                self.closing[offset] = unit + 1

    def units_between(self, low: Index, high: Index) -> tuple[int, int] | None:
        """The units at these offsets, unless that would cut an atom."""
        if self.opening[low] < 0 or self.closing[high] < 0:
            return None
        return self.opening[low], self.closing[high]

    def longest(
        self, entries: Trie, possible: Bytes, ends_needed: Int, taken: Bytes
    ) -> list[tuple[int, int, int, int]]:
        """Disjoint matches outside the `taken` units: the one that starts first, and of those the longest.

        Each is a start, an end, the entry's value and the start's offset.
        """
        entries.prepare(self.codes)
        found = []
        start: Index = 0
        while start < self.units:
            best_end: Index = 0
            best_value: Int = 0
            node: Int = 0
            offset: Index = self.offsets[start]
            while offset >= 0:
                if self.opening[offset] >= 0 and taken[self.opening[offset]]:
                    break
                node = entries.child(node, self.codes[offset])
                if not node:
                    break
                offset += 1
                end: Index = self.closing[offset]
                if end >= 0 and entries.value(node) and possible[start] + possible[end] >= ends_needed:
                    best_end, best_value = end, entries.value(node)
            if best_value:
                found.append((start, best_end, best_value, self.offsets[start]))
            start = best_end if best_value else start + 1
        return found

    def shortest(
        self, entries: Trie, possible: Bytes, ends_needed: Int, most: Index, longest: Index, highest: Int
    ) -> list[tuple[int, int]]:
        """The `most` shortest matches at each unit, up to `longest` characters and the `highest` value."""
        entries.prepare(self.codes)
        found = []
        start: Index
        for start in range(self.units):
            count: Index = 0
            node: Int = 0
            offset: Index = self.offsets[start]
            while offset >= 0 and count < most and offset - self.offsets[start] < longest:
                node = entries.child(node, self.codes[offset])
                if not node:
                    break
                offset += 1
                end: Index = self.closing[offset]
                wanted = end >= 0 and 0 < entries.value(node) <= highest
                if wanted and possible[start] + possible[end] >= ends_needed:
                    found.append((start, end))
                    count += 1
        return found
