"""The best legal sequence of tags."""

import numpy as np

from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.decoding.lanes import lanes, stretches
from zhtag.text.decoding.schemes import Scheme


def best_path(scores: Floats, edges: Bytes, scheme: Scheme) -> Ints:
    """The legal path with the highest sum of `scores`, which `scheme.masked` has made.

    The best label of each position is legal nearly everywhere, so Viterbi runs only around the faults, with
    free ends. That drops constraints and so bounds the best score from above: once the whole path is legal,
    it is the best. Until then the stretches widen. Learned transitions can change any label, so they
    get a full search.
    """
    size = len(scores)
    path: Ints = scores.argmax(axis=1)
    if scheme.learned:
        _viterbi(scores, edges, scheme, *stretches(np.ones(size, np.bool_), edges, np.arange(size)), path)
    searched = np.zeros(size, np.bool_)
    reach = 3
    while len(faults := scheme.illegal(path, edges)):
        searched |= covered(np.maximum(faults - reach, 0), np.minimum(faults + reach, size), size)
        _viterbi(scores, edges, scheme, *stretches(searched, edges, faults), path)
        reach *= 4
    return path


def _viterbi(scores: Floats, edges: Bytes, scheme: Scheme, starts: Ints, ends: Ints, path: Ints) -> None:
    for _, low, high, steps in lanes(starts, ends):
        # Sums over a long stretch outgrow float32's precision.
        best = scores[low].astype(np.float64)
        pointers = []
        for at in steps:
            options = best[: len(at), :, None] + scheme.transitions[edges[at]]
            pointers.append(options.argmax(axis=1))
            best[: len(at)] = options.max(axis=1) + scores[at]
        path[high - 1] = best.argmax(axis=1)
        rows = np.arange(len(low))
        for at, pointer in zip(reversed(steps), reversed(pointers), strict=True):
            path[at - 1] = pointer[rows[: len(at)], path[at]]
