"""Array types and helpers that the text functions share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Ints = NDArray[np.intp]


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def softmax(scores: Floats) -> Floats:
    weights: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def covered(starts: Ints, ends: Ints, size: int) -> Bools:
    """Which of `size` positions lie in some range. The ranges may overlap."""
    depth = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return depth.cumsum()[:size] > 0


def reduced(operation: np.ufunc, rows: NDArray[Any], starts: Ints, ends: Ints) -> NDArray[Any]:
    """`operation` over the rows of each range. The ranges are ordered, but may overlap or leave gaps."""
    if ends[-1] == len(rows) and (starts[1:] == ends[:-1]).all():
        return operation.reduceat(rows, starts)
    sizes = ends - starts
    stops = sizes.cumsum()
    return operation.reduceat(
        rows.take(np.arange(stops[-1]) + (ends - stops).repeat(sizes), axis=0), stops - sizes
    )
