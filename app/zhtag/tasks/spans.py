"""Places in a document. Between the rules and the results, every offset counts units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhtag.text.arrays import Ints

Ranges = tuple[Ints, Ints]  # The starts and ends of many.


class Span(NamedTuple):
    start: int
    end: int
    label: str
    score: float = 1.0
    value: str | None = None


def ranges(spans: Sequence[Span]) -> Ranges:
    return np.array([span.start for span in spans], np.intp), np.array([span.end for span in spans], np.intp)
