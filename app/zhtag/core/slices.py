"""From ranges of units to each text's slices, at offsets of the original."""

from typing import Any

import cython
from cython.cimports.zhtag.core.types import Flag, Index, Ints
from cython.cimports.zhtag.core.units import Document

# Most spans are short and lie early in their text. Sharing their tuples spares making and collecting them.
SHARED_STARTS = cython.declare(Index, 256)
SHARED_LENGTHS = cython.declare(Index, 8)
_SHARED_SPANS = cython.declare(
    list, [(start, start + length) for start in range(SHARED_STARTS) for length in range(SHARED_LENGTHS)]
)


@cython.cfunc
@cython.inline
def _span(start: Index, end: Index) -> Any:
    if start < SHARED_STARTS and end - start < SHARED_LENGTHS:
        return _SHARED_SPANS[start * SHARED_LENGTHS + end - start]
    return start, end


@cython.cfunc
@cython.exceptval(-1)
def _utf16_length(document: Document, start: Index, end: Index) -> Index:
    length: Index = end - start
    at: Index
    for at in range(start, end):
        length += document._codes[at] > 0xFFFF
    return length


def slices(
    document: Document, starts: Ints, ends: Ints, utf16: Flag
) -> list[tuple[list[str], list[tuple[int, int]]]]:
    """For each text, the strings of its ranges and their spans. The ranges are ordered by their starts."""
    results = []
    origin: Index = 0  # Of the text, in the document.
    index: Index = 0
    at: Index
    for text in document.texts:
        stop: Index = origin + len(text)
        first: Index = index
        while index < len(starts) and document._starts[starts[index]] < stop:
            index += 1
        pieces: list[Any] = [None] * (index - first)  # Growing a list costs as much as filling it.
        spans: list[Any] = [None] * (index - first)
        reached: Index = origin
        offset: Index = 0  # Of `reached`, as the caller counts.
        for at in range(first, index):
            start: Index = document._starts[starts[at]]
            end: Index = document._ends[ends[at] - 1]
            offset += _utf16_length(document, reached, start) if utf16 else start - reached
            length: Index = _utf16_length(document, start, end) if utf16 else end - start
            pieces[at - first], spans[at - first] = document.text[start:end], _span(offset, offset + length)
            reached = start
        results.append((pieces, spans))
        origin = stop + 1
    return results
