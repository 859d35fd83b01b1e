"""How likely each entity is."""

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.lanes import lanes, stretches
from zhtag.text.schemes import Scheme

Doubles = NDArray[np.float64]

# Where "O" leads every other label by this many nats, the text on its two sides is taken as independent.
_CERTAIN = 10.0


def softmax(scores: Floats) -> Doubles:
    return _normalised(np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64))


def _normalised(weights: Doubles) -> Doubles:
    totals: Doubles = weights.sum(axis=1, keepdims=True)
    return weights / np.maximum(totals, 1e-300)


def entity_probabilities(
    scores: Floats, edges: Bytes, scheme: Scheme, path: Ints, starts: Ints, ends: Ints
) -> Doubles:
    """The share of all legal tag sequences' probability that has each entity, with its label and both ends.

    Forward-backward runs over the uncertain stretch around each entity. "O" is label 0.
    """
    doubt = path != 0
    doubt[(scores[:, 1:] > scores[:, :1] - _CERTAIN).nonzero()[0]] = True
    near = doubt.copy()
    near[1:] |= doubt[:-1]
    near[:-1] |= doubt[1:]
    low, high = stretches(near, edges, starts)

    # From here on, positions count within those stretches alone.
    kept = covered(low, high, len(path)).nonzero()[0]
    low, high, starts, ends = (kept.searchsorted(each) for each in (low, high, starts, ends))
    own, edges, path = softmax(scores[kept]), edges[kept], path[kept]
    before = np.ones_like(own)  # Each label's weight given the text before it.
    onward = own.copy()  # The same given its own position and the text after it.
    stays = np.ones(len(kept))  # P(this position's label | the one before)
    closes = np.ones(len(kept))  # P(the next label is no "I" | this position's)
    inside = ~scheme.opens
    inside[0] = False
    for _, _, steps in lanes(low, high):
        moves = [scheme.allowed[edges[at]] for at in steps]
        for at, move in zip(steps, moves, strict=True):
            before[at] = (_normalised(before[at - 1] * own[at - 1])[:, None] @ move)[:, 0]
        for at, move in zip(reversed(steps), reversed(moves), strict=True):
            onward[at - 1] = _normalised(own[at - 1] * (move @ onward[at, :, None])[..., 0])
        if steps:
            at = np.concatenate(steps)
            following = _normalised(scheme.allowed[edges[at], path[at - 1]] * onward[at])
            stays[at] = following[np.arange(len(at)), path[at]]
            closes[at - 1] = following @ ~inside

    opens = _normalised(before[starts] * onward[starts])[np.arange(len(starts)), path[starts]]
    stays[starts] = opens
    stays[path == 0] = 1
    probabilities: Doubles = np.multiply.reduceat(stays, starts) * closes[ends - 1]
    return probabilities
