"""Fitting the matches of rules to a document's units, and settling which of several spans stands."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from zhtag.rules.match import Match
from zhtag.tasks.spans import Span
from zhtag.text.arrays import Bytes
from zhtag.text.document import Document
from zhtag.text.edges import JOIN

_OUTSIDE_NUMBERS = np.array([shape not in b"01.,:/-" for shape in range(256)])
_SEPARATORS = frozenset(b",/-")
_UNTAKEN = re.compile(b"\0+")


def to_units(matches: Sequence[Match], document: Document, edges: Bytes, *, greedy: bool) -> list[Span]:
    """Ordered, disjoint matches in code points, as spans of units that start and end on legal edges.

    A match that ends inside an atom grows to hold it, and loses its value. Unless `greedy`, it grows only
    over the rest of a number, and is otherwise dropped: a date inside a URL is no date.
    """
    if not matches:
        return []
    starts, ends = np.array([match[:2] for match in matches], np.intp).T
    starts, ends = document.ends.searchsorted(starts, "right"), document.starts.searchsorted(ends)
    legal = (edges != JOIN).nonzero()[0]
    lows, highs = legal[legal.searchsorted(starts, "right") - 1], legal[legal.searchsorted(ends)]
    moved = (lows != starts) | (highs != ends)
    usable = starts < ends
    if moved.any():
        others = np.concatenate([[0], _OUTSIDE_NUMBERS.take(document.shapes).cumsum()])
        numeric = (others[lows] == others[starts]) & (others[highs] == others[ends])
        # Two matches explain an atom such as 10:00-12:00, which is therefore not one number.
        for left, right in pairwise(range(len(matches))):
            gap = ends[left]
            adjacent = gap + 1 == starts[right] and document.shapes[gap] in _SEPARATORS
            if adjacent and numeric[left] and numeric[right]:
                highs[left], lows[right] = gap, gap + 1
        moved = (lows != starts) | (highs != ends)
        usable &= numeric | greedy

    spans: list[Span] = []
    rows = zip(matches, lows.tolist(), highs.tolist(), moved.tolist(), usable.tolist(), strict=True)
    for match, low, high, grew, is_usable in rows:
        low = max(low, spans[-1].end) if spans else low
        if is_usable and low < high:
            spans.append(Span(low, high, match.label, match.score, None if grew else match.value))
    return spans


def settle(ranked: Iterable[list[Span]], *, keep_remainders: bool = False) -> list[Span]:
    """Ordered, disjoint spans, from lists of such. Where two overlap, that of the earlier list stands.

    The other is dropped whole, since the rest of 南京大学 without 南京 is no organisation. Redaction must
    not let that rest through, and keeps the remainders.
    """
    ranked = [spans for spans in ranked if spans]
    if len(ranked) < 2:
        return ranked[0] if ranked else []
    taken = bytearray(max(spans[-1].end for spans in ranked))
    kept: list[Span] = []
    for spans in ranked:
        standing = []
        for span in spans:
            if taken.find(1, span.start, span.end) < 0:
                standing.append(span)
            elif keep_remainders:
                parts = _UNTAKEN.finditer(taken, span.start, span.end)
                standing += [Span(*part.span(), span.label, span.score) for part in parts]
        for span in standing:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
        kept += standing
    return sorted(kept)
