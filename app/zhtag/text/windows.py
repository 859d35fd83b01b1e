"""Cutting a document into the pieces that the model reads."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zhtag.text.arrays import Ints, code_points
from zhtag.text.characters import CODE_POINTS
from zhtag.text.document import Document
from zhtag.text.edges import CUT, JOIN

SPECIAL_TOKENS = 2  # [CLS] and [SEP]

_STOP, _CLOSER = 1, 2
_PUNCTUATION = np.zeros(CODE_POINTS, np.uint8)
_PUNCTUATION[code_points("。｡！!？?；;")] = _STOP
_PUNCTUATION[code_points("”’」』｣）)》】")] = _CLOSER


class Window(NamedTuple):
    """The model reads tokens `start:end`, and its answer counts for `keep_start:keep_end`."""

    size: int  # With the special tokens. It comes first, so that windows sort by it.
    start: int
    end: int
    keep_start: int
    keep_end: int


def _window(start: int, end: int, keep_start: int, keep_end: int) -> Window:
    return Window(end - start + SPECIAL_TOKENS, start, end, keep_start, keep_end)


def windows(document: Document, size: int, stretches: tuple[Ints, Ints] | None = None) -> list[Window]:
    """Windows of at most `size` positions whose kept parts cover each unit once. None crosses a line.

    With `stretches` of units, each within a line, they cover only those.
    """
    room = size - SPECIAL_TOKENS
    if stretches is None:
        cuts = (document.edges == CUT).nonzero()[0]
        stretches = cuts[:-1], cuts[1:]
    starts = document.slots.take(stretches[0]).tolist()
    ends = (document.slots.take(stretches[1] - 1) + 1).tolist()
    found: list[Window] = []
    sentence_ends = None
    for start, end in zip(starts, ends, strict=True):
        if end - start <= room:
            found.append(Window(end - start + SPECIAL_TOKENS, start, end, start, end))
        else:
            sentence_ends = sentence_ends or _sentence_ends(document)
            found += _long_line(start, end, sentence_ends, room)
    return found


def _sentence_ends(document: Document) -> list[int]:
    kind = _PUNCTUATION.take(document.codes.take(document.starts))
    # A sentence ends after a run of stops and closing quotes that holds a stop.
    last_stop = np.maximum.accumulate(np.where(kind == _STOP, np.arange(len(kind)), -1))
    last_word = np.maximum.accumulate(np.where(kind == 0, np.arange(len(kind)), -1))
    ends = (last_stop > last_word)[:-1] & (kind[1:] == 0) & (document.edges[1:-1] != JOIN)
    return [0, *(document.slots[:-1][ends] + 1).tolist(), len(document.tokens)]


def _long_line(start: int, end: int, sentence_ends: list[int], room: int) -> Iterator[Window]:
    while start < end:
        following = bisect_right(sentence_ends, start + room)
        stop = end if end - start <= room else sentence_ends[following - 1]
        if stop > start:
            yield _window(start, stop, start, stop)
        else:
            stop = min(sentence_ends[following], end)
            yield from _overlapping(start, stop, room)
        start = stop


def _overlapping(start: int, end: int, room: int) -> Iterator[Window]:
    """Equal windows over one long sentence, each with a margin of context on the side of a seam."""
    margin = room // 8
    inner = end - start - 2 * margin
    count = -(-inner // (room - 2 * margin))
    for index in range(count):
        low = start + inner * index // count
        high = start + inner * (index + 1) // count + 2 * margin
        yield _window(low, high, low + margin if index else low, high - margin if high < end else high)
