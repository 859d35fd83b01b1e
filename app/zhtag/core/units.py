"""A text's units, its tokens, and the edges between its units."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.types import (
    BLANK,
    CUT,
    FREE,
    JOIN,
    LINE_BREAK,
    MARK,
    SPACE,
    UNK,
    WIDE_COMMA,
    WIDE_QUESTION,
    WORD_CUT,
    Byte,
    ByteRows,
    Bytes,
    Flag,
    IdRows,
    Ids,
    Index,
    Int,
    IntRows,
)
from numpy.typing import NDArray

KEYCAP = cython.declare(Int, 0x20E3)


@cython.final
@cython.cclass
class Alphabet:
    """What each code point and each shape is to the rules and to one model."""

    def __init__(
        self,
        tokens: Ids,
        shapes: Bytes,
        rarities: Bytes,
        alphanumeric: Bytes,
        between: ByteRows,
        linkable: ByteRows,
    ) -> None:
        self.tokens, self.shapes, self.rarities = tokens, shapes, rarities  # By code point.
        self.alphanumeric = alphanumeric  # By shape.
        self.between = between  # [shape before, shape after]: the edge there.
        self.linkable = linkable  # [mark, neighbour]: whether the mark may join that neighbour to another.

    def rarities_in(self, text: str) -> Int:
        """The bits of all its code points: which of the slow rules this text needs."""
        found: Int = 0
        at: Index
        for at in range(len(text)):
            code: Int = ord(text[at])
            # A full stop is rare only next to a character that is not ASCII.
            if code == ord(".") and ord(text[max(at - 1, 0)]) < 128 and ord(text[at + 1]) < 128:
                continue
            found |= self.rarities[code]
        return found


@cython.cfunc
def _copy_codes(text: str, codes: Ids) -> Ids:
    at: Index
    for at in range(len(text)):
        codes[at] = ord(text[at])
    return codes


@cython.final
@cython.cclass
class Document:
    """Any number of texts, each closed by a line break, so that one loop serves them all.

    A unit is a visible grapheme cluster. Units are what gets a tag, so no edge can fall inside a cluster,
    and no word or entity can start or end with whitespace.
    """

    def __init__(
        self, texts: Sequence[str], text: str, spelt: str, alphabet: Alphabet, cluster_starts: Bytes | None
    ) -> None:
        """`spelt` is `text` as the rules and the model read it. Without clusters, each code point is one."""
        self.texts, self.text, self.spelt = texts, text, spelt
        self.size = self.token_count = self.link_count = 0  # `size` counts units.
        room: Index = len(text) + 1
        # Three blocks instead of eight arrays, since making one costs as much as reading a sentence.
        self._offsets = np.empty((3, room), np.intp)
        self._ids = np.empty((2, room), np.int32)
        self._flags = np.zeros((3, room), np.uint8)
        offsets: IntRows = self._offsets
        ids: IdRows = self._ids
        flags: ByteRows = self._flags
        self._starts, self._ends, self._slots = offsets[0], offsets[1], offsets[2]
        self._edges, self._shapes, self._links = flags[0], flags[1], flags[2]
        self._tokens = ids[0]
        self._codes = _copy_codes(text, ids[1, : room - 1])
        read: Ids = self._codes if spelt is text else _copy_codes(spelt, np.empty(room - 1, np.int32))
        with cython.nogil:
            self._find_units(alphabet, read, cluster_starts)
            self._set_edges(alphabet)

    def _find_units(self, alphabet: Alphabet, read: Ids, clusters: Bytes | None) -> Int:
        self._edges[0] = CUT
        start: Index = 0
        while start < len(read):
            end: Index = start + 1
            while clusters is not None and end < len(read) and not clusters[end]:
                end += 1
            # A unit is represented by its first visible code point.
            lead: Index = start
            while lead + 1 < end and alphabet.shapes[read[lead]] <= SPACE:
                lead += 1
            shape: Byte = alphabet.shapes[read[lead]]
            if shape > SPACE:
                # A keycap is an emoji, unless its digit continues a number or a word.
                if read[end - 1] == KEYCAP and not (
                    lead and alphabet.alphanumeric[alphabet.shapes[read[lead - 1]]]
                ):
                    shape = MARK
                self._starts[self.size], self._ends[self.size] = start, end
                self._shapes[self.size], self._slots[self.size] = shape, self.token_count
                self._tokens[self.token_count] = max(alphabet.tokens[read[lead]], UNK)
                self.size += 1
                self.token_count += 1
            elif shape == SPACE:
                self._add_gap(WORD_CUT)
            elif shape == LINE_BREAK:
                self._add_gap(CUT)
            start = end
        return 0

    def _add_gap(self, edge: Byte) -> Int:
        """A run of whitespace after a unit is one token."""
        if self._edges[self.size] == FREE:
            self._tokens[self.token_count] = BLANK
            self.token_count += 1
        self._edges[self.size] = max(self._edges[self.size], edge)
        return 0

    def _set_edges(self, alphabet: Alphabet) -> Int:
        unit: Index
        for unit in range(1, self.size):
            if self._is_link(alphabet, unit):
                self._links[unit] = True
                self.link_count += 1
            elif self._edges[unit] == FREE and not self._links[unit - 1]:
                self._edges[unit] = alphabet.between[self._shapes[unit - 1], self._shapes[unit]]
        return 0

    def _is_link(self, alphabet: Alphabet, unit: Index) -> Flag:
        """A mark that is the middle of a word or else stands alone, as in K-9."""
        mark: Byte = self._shapes[unit]
        return (
            alphabet.linkable[mark, self._shapes[unit - 1]]
            and self._edges[unit] == FREE
            and self._edges[unit + 1] == FREE
            and alphabet.linkable[mark, self._shapes[unit + 1]]
        )

    def line_end(self, start: Index) -> Index:
        """The unit after the last of the line that `start` is in."""
        end: Index = start + 1
        while self._edges[end] != CUT:
            end += 1
        return end

    def ascii_runs(self) -> list[tuple[int, int]]:
        """Runs of three or more ASCII shapes that hold a mark. Only these can be a URL or 2.5."""
        runs = []
        start: Index = 0
        while start < self.size:
            end: Index = start + 1
            if self._shapes[start] < 0x7F:
                has_mark: Flag = False
                while self._edges[end] != CUT and self._slots[end] == self._slots[end - 1] + 1:
                    shape: Byte = self._shapes[end]
                    if shape >= 0x7F and shape != WIDE_COMMA and shape != WIDE_QUESTION:
                        break
                    has_mark |= self._edges[end] != JOIN
                    end += 1
                if has_mark and end - start >= 3:
                    runs.append((start, end))
            start = end
        return runs

    @property
    def origins(self) -> list[int]:
        """Where each text starts in `text`, and where the last one's line break ends."""
        return list(accumulate([len(each) + 1 for each in self.texts], initial=0))

    @property
    def codes(self) -> NDArray[Any]:
        """Of `text`."""
        return self._ids[1, :-1].view(np.uint32)

    @property
    def starts(self) -> NDArray[Any]:
        """Where each unit starts in `text`."""
        return self._offsets[0, : self.size]

    @property
    def ends(self) -> NDArray[Any]:
        return self._offsets[1, : self.size]

    @property
    def tokens(self) -> NDArray[Any]:
        """One for each unit, and one for each run of whitespace after a unit."""
        return self._ids[0, : self.token_count]

    @property
    def slots(self) -> NDArray[Any]:
        """Each unit's place in `tokens`."""
        return self._offsets[2, : self.size]

    @property
    def edges(self) -> NDArray[Any]:
        """The edge before each unit, and after the last."""
        return self._flags[0, : self.size + 1]

    @property
    def shapes(self) -> NDArray[Any]:
        return self._flags[1, : self.size]

    @property
    def links(self) -> NDArray[Any]:
        """The units that no word may start or end with, unless they are all of it."""
        return self._flags[2, : self.size].nonzero()[0]
