"""Grapheme clusters (UAX #29), looked for only where a text can have them."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from zhtag.text.arrays import Bytes, code_points
from zhtag.text.characters import CLUSTERING, LINE_BREAK, SPACE, shapes

if TYPE_CHECKING:
    import regex

_REGION = rf"(?s){CLUSTERING}++(?:.{CLUSTERING}++)*+"
# \X counts back to the start of a run of flags for each flag, which is quadratic: pair them first.
_CLUSTER = r"\p{GCB=RI}{2}(?=\p{GCB=RI})|\X"


@cache
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex  # Slow to import, and most texts have no clusters.

    return regex.compile(pattern)


def cluster_starts(text: str) -> Bytes:
    """Which code points begin a cluster. Whitespace stands alone, so that a mark after it is kept."""
    starts = np.ones(len(text), np.bool_)
    for region in _compiled(_REGION).finditer(text):
        low, high = max(region.start() - 1, 0), region.end() + 1
        starts[low:high] = False
        starts[[low + cluster.start() for cluster in _compiled(_CLUSTER).finditer(text[low:high])]] = True
    shape = shapes().take(code_points(text))
    blank = (shape == SPACE) | (shape == LINE_BREAK)
    starts[1:] |= blank[1:] | blank[:-1]
    return starts.view(np.uint8)
