"""Words from the edge network's scores. Each gap is decided alone, so there is nothing to search."""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.types import FREE, JOIN, Bytes, Flag, Floats, Index, Ints
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray


def word_bounds(document: Document, scores: Floats, edges: Bytes) -> NDArray[Any]:
    """Where each word starts, and then where the last one ends. `scores` has one for each token."""
    result = np.empty(document.size + 1, np.intp)
    bounds: Ints = result
    count: Index = 0
    unit: Index
    with cython.nogil:
        for unit in range(document.size + 1):
            if _starts_word(document, scores, edges, unit):
                bounds[count] = unit
                count += 1
    return result[:count]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _starts_word(document: Document, scores: Floats, edges: Bytes, unit: Index) -> Flag:
    if edges[unit] != FREE:
        return edges[unit] != JOIN
    # A link is the middle of a word or else stands alone, so its two gaps are decided together.
    other: Index = unit + 1 if document._links[unit] else unit - 1 if document._links[unit - 1] else unit
    if edges[other] != FREE:
        return edges[other] != JOIN
    return scores[document._slots[unit]] + scores[document._slots[other]] > 0
