"""Walking many short stretches of one sequence side by side, so that numpy does the work of each step."""

from collections.abc import Iterator

import numpy as np

from zhtag.text.arrays import Bools, Bytes, Ints
from zhtag.text.edges import CUT

_MOST_LANES = 1024  # Bounds a step's memory, which is lanes × labels².


def stretches(active: Bools, edges: Bytes, marks: Ints) -> tuple[Ints, Ints]:
    """The runs of `active` that hold a mark, split at cuts, across which nothing depends."""
    linked = np.zeros(len(edges), np.bool_)
    linked[1:-1] = active[:-1] & active[1:] & (edges[1:-1] != CUT)
    bounds = (~linked).nonzero()[0]
    chosen = np.unique(bounds.searchsorted(marks, "right"))
    return bounds[chosen - 1], bounds[chosen]


def lanes(starts: Ints, ends: Ints) -> Iterator[tuple[Ints, Ints, Ints, list[Ints]]]:
    """Groups of stretches, longest first: their indices, starts and ends, and each later step's positions."""
    order = (starts - ends).argsort()
    for first in range(0, len(order), _MOST_LANES):
        group = order[first : first + _MOST_LANES]
        low, high = starts[group], ends[group]
        widths = (low - high).searchsorted(-np.arange(1, high[0] - low[0]))
        yield group, low, high, [low[:width] + step for step, width in enumerate(widths.tolist(), 1)]
