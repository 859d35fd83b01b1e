"""Choosing the clauses that are worth the entity network's time."""

import numpy as np

from zhtag.text.arrays import Bools, Floats, Ints, code_points
from zhtag.text.document import Document
from zhtag.text.edges import CUT, JOIN

# Not 、, since names in a list help to tell each other.
_CLAUSE_ENDS = code_points("，,。｡！!？?；;")


def clause_bounds(document: Document) -> Ints:
    """The unit that each clause starts with, and then where the last one ends."""
    starts: Bools = document.edges == CUT
    ends_clause = (document.codes.take(document.starts)[:, None] == _CLAUSE_ENDS).any(axis=1)
    starts[1:] |= ends_clause & (document.edges[1:] != JOIN)
    return starts.nonzero()[0]


def stretches_above_zero(document: Document, token_scores: Floats) -> tuple[Ints, Ints]:
    """The clauses that hold a score above 0. Neighbours in a line are joined, for their context."""
    bounds = clause_bounds(document)
    wanted = np.maximum.reduceat(token_scores.take(document.slots), bounds[:-1]) > 0
    goes_on = np.zeros(len(bounds), np.bool_)
    goes_on[1:-1] = wanted[:-1] & wanted[1:] & (document.edges.take(bounds[1:-1]) != CUT)
    return bounds[:-1][wanted & ~goes_on[:-1]], bounds[1:][wanted & ~goes_on[1:]]
