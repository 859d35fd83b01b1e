"""How likely each entity is."""

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Bytes, Floats, Ints
from zhtag.text.decoding.lanes import lanes
from zhtag.text.decoding.schemes import Scheme

Doubles = NDArray[np.float64]

# Tags further from an entity than this have next to no say in it, and leaving them out bounds the work.
_CONTEXT = 10


def softmax(scores: Floats) -> Doubles:
    weights: Doubles = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def entity_probabilities(
    scores: Floats, edges: Bytes, scheme: Scheme, path: Ints, starts: Ints, ends: Ints
) -> Doubles:
    """The share of all legal tag sequences' probability that has each entity, with its label and both ends.

    The forward algorithm sums two things at once around each entity: all sequences, and those that have it.
    """
    chances = np.empty(len(starts))
    labels = np.arange(len(scheme.labels))
    stops = scheme.opens | (labels == 0)  # "O" is label 0.
    for group, low, _, steps in lanes(
        np.maximum(starts - _CONTEXT, 0), np.minimum(ends + _CONTEXT, len(path))
    ):
        at = np.concatenate([low, *steps])
        entity = np.concatenate([group, *(group[: len(step)] for step in steps)])
        own = softmax(scores[at])[:, None].repeat(2, axis=1)
        inside = ((starts[entity] <= at) & (at < ends[entity])).nonzero()[0]
        own[inside, 1] *= labels == path[at[inside], None]
        own[at == ends[entity], 1] *= stops

        sums, done = own[: len(low)], len(low)  # [entity, all or with it, label]
        for count, step in enumerate(steps, 1):
            live = sums[: len(step)]
            np.multiply(
                live @ scheme.weights.take(edges.take(step), axis=0), own[done : done + len(step)], out=live
            )
            done += len(step)
            if count % 8 == 0:  # Often enough to stay within a double's range.
                live /= np.maximum(live[:, :1].sum(axis=2, keepdims=True), 1e-300)
        totals = sums.sum(axis=2)
        chances[group] = totals[:, 1] / np.maximum(totals[:, 0], 1e-300)
    return chances
