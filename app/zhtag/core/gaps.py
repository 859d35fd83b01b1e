"""Words from the edge network's scores. Each gap is decided alone, so there is nothing to search."""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.slices import slices
from cython.cimports.zhtag.core.types import FREE, JOIN, Bytes, Flag, FloatRows, Floats, Index, Ints
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray


def word_bounds(document: Document, scores: Floats, edges: Bytes) -> NDArray[Any]:
    """Where each word starts, and then where the last one ends. `scores` has one for each token."""
    result = np.empty(document.size + 1, np.intp)
    return result[: _find_bounds(document, scores, edges, result)]


def word_slices(document: Document, scores: FloatRows, head: Index, utf16: Flag) -> Any:
    """The `slices` of one head's words, under the document's own edges."""
    bounds: Ints = np.empty(document.size + 1, np.intp)
    count: Index = _find_bounds(document, scores[head], document._edges, bounds)
    return slices(document, bounds[: count - 1], bounds[1:count], utf16)


@cython.cfunc
@cython.exceptval(-1)
def _find_bounds(document: Document, scores: Floats, edges: Bytes, bounds: Ints) -> Index:
    """Returns how many there are."""
    count: Index = 0
    unit: Index
    with cython.nogil:
        for unit in range(document.size + 1):
            bounds[count] = unit  # Overwritten unless a word starts. An `if` would often be guessed wrong.
            count += _starts_word(document, scores, edges, unit)
    return count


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
