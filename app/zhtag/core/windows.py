"""Cutting a document into the pieces that the model reads, and moving those into and out of a batch.

A window is a row of five numbers. The model reads its tokens START:END, and the answer counts for
KEEP_START:KEEP_END.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.types import (
    CLS,
    CUT,
    JOIN,
    SEP,
    Bytes,
    Flag,
    FloatRows,
    Ids,
    Index,
    IntRows,
    Ints,
)
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray

SIZE = cython.declare(Index, 0)  # With the special tokens.
START = cython.declare(Index, 1)
END = cython.declare(Index, 2)
KEEP_START = cython.declare(Index, 3)
KEEP_END = cython.declare(Index, 4)
SPECIAL_TOKENS = cython.declare(Index, 2)
STOP = cython.declare(Index, 1)  # The kinds of punctuation. The other, 2, closes a quotation.


@cython.final
@cython.cclass
class Windows:
    """Collects windows of at most `size` positions. They end where sentences do, if they can."""

    document: Document
    punctuation: Bytes  # By code point.
    room: Index
    rows: IntRows
    count: Index

    def __init__(self, document: Document, size: Index, punctuation: Bytes) -> None:
        self.document, self.room, self.punctuation = document, size - SPECIAL_TOKENS, punctuation
        self.rows = np.empty((document.token_count, 5), np.intp)  # Most of it is never touched.
        self.count = 0

    def over(self, starts: Ints, ends: Ints, margin: Index) -> NDArray[Any]:
        """Their kept parts cover each unit of these stretches once. They also read a `margin` around each."""
        at: Index
        for at in range(len(starts)):
            self._cover(starts[at], ends[at], margin)
        return np.array(self.rows[: self.count])

    @cython.cfunc
    def _cover(self, first: Index, last: Index, margin: Index) -> None:
        slots: Ints = self.document._slots
        start: Index = slots[first]
        low: Index = first
        high: Index = last
        while first - low < margin and self.document._edges[low] != CUT:
            low -= 1
        while high - last < margin and self.document._edges[high] != CUT:
            high += 1
        if slots[high - 1] + 1 - slots[low] <= self.room:
            self._add(slots[low], slots[high - 1] + 1, start, slots[last - 1] + 1)
            return
        end: Index = start  # Of the whole sentences that wait for a window.
        stopped: Flag = False
        unit: Index
        for unit in range(first, last):
            # A sentence ends after a run of stops and closing quotes that holds a stop.
            stopped = self._kind(unit) == STOP or (stopped and self._kind(unit) != 0)
            goes_on: Flag = unit + 1 < last and (
                not stopped or self._kind(unit + 1) != 0 or self.document._edges[unit + 1] == JOIN
            )
            if goes_on:
                continue
            if slots[unit] + 1 - start > self.room and end > start:
                self._add(start, end, start, end)
                start = end
            end = slots[unit] + 1
            if end - start > self.room:
                self._overlap(start, end)
                start = end
        if end > start:
            self._add(start, end, start, end)

    @cython.cfunc
    @cython.exceptval(-1)
    def _kind(self, unit: Index) -> Index:
        return self.punctuation[self.document._codes[self.document._starts[unit]]]

    @cython.cfunc
    def _overlap(self, start: Index, end: Index) -> None:
        """Equal windows over one long sentence, each with a margin of context on the side of a seam."""
        margin: Index = self.room // 8
        inner: Index = end - start - 2 * margin
        step: Index = self.room - 2 * margin
        count: Index = (inner + step - 1) // step
        index: Index
        for index in range(count):
            low: Index = start + inner * index // count
            high: Index = start + inner * (index + 1) // count + 2 * margin
            self._add(low, high, low + margin if index else low, high - margin if high < end else high)

    @cython.cfunc
    def _add(self, start: Index, end: Index, keep_start: Index, keep_end: Index) -> None:
        self.rows[self.count, SIZE] = end - start + SPECIAL_TOKENS
        self.rows[self.count, START], self.rows[self.count, END] = start, end
        self.rows[self.count, KEEP_START], self.rows[self.count, KEEP_END] = keep_start, keep_end
        self.count += 1


def put_tokens(document: Document, windows: IntRows, places: Ints, batch: Ids) -> None:
    """Writes each window into the batch at its place, between CLS and SEP."""
    window: Index
    token: Index
    for window in range(len(windows)):
        shift: Index = places[window] + 1 - windows[window, START]
        batch[places[window]], batch[windows[window, END] + shift] = CLS, SEP
        for token in range(windows[window, START], windows[window, END]):
            batch[token + shift] = document._tokens[token]


def take_logits(batch: FloatRows, windows: IntRows, places: Ints, logits: FloatRows) -> None:
    """Copies the kept part of each window from the batch's logits to the document's."""
    window: Index
    token: Index
    label: Index
    for window in range(len(windows)):
        shift: Index = places[window] + 1 - windows[window, START]
        for token in range(windows[window, KEEP_START], windows[window, KEEP_END]):
            for label in range(logits.shape[1]):
                logits[token, label] = batch[token + shift, label]
