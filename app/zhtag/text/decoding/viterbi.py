"""The best legal sequence of tags."""

from math import isqrt

import numpy as np

from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.decoding.lanes import lanes, stretches
from zhtag.text.decoding.schemes import Scheme

# Splitting a long stretch costs labels³ for each position, which beats a numpy call only for few labels.
_LONG, _FEW_LABELS = 600, 17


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
    long = ends - starts >= _LONG
    if long.any() and len(scheme.labels) <= _FEW_LABELS:
        for start, end in zip(starts[long].tolist(), ends[long].tolist(), strict=True):
            _in_blocks(scores[start:end], edges[start:end], scheme, path[start:end])
        starts, ends = starts[~long], ends[~long]
    _side_by_side(scores, edges, scheme, starts, ends, path)


def _in_blocks(scores: Floats, edges: Bytes, scheme: Scheme, path: Ints) -> None:
    """Finds the best path's label at the start of each of √n blocks, which are then independent."""
    size, labels = scores.shape
    block = isqrt(size)
    pins = np.arange(0, size, block)
    # The best score across each block: [label at its start, label at its end, block].
    across = np.where(np.eye(labels), 0, -np.inf)[..., None].repeat(len(pins), axis=2)
    transitions = np.moveaxis(scheme.transitions, 0, 2)
    for step in range(1, block + 1):
        live = across[..., : len(edges[step::block])]
        options = live[:, :, None] + transitions.take(edges[step::block], axis=2)
        live[:] = options.max(axis=1) + scores[step::block].T
    bests = [scores[0].astype(np.float64)]
    for matrix in np.moveaxis(across, 2, 0):
        bests.append((bests[-1][:, None] + matrix).max(axis=0))
    label, pinned = bests.pop().argmax(), scores.copy()
    for index in reversed(range(len(pins))):
        label = (bests[index] + across[:, label, index]).argmax()
        pinned[pins[index], np.arange(labels) != label] = -np.inf
    _side_by_side(pinned, edges, scheme, pins, np.minimum(pins + block + 1, size), path)


def _side_by_side(scores: Floats, edges: Bytes, scheme: Scheme, starts: Ints, ends: Ints, path: Ints) -> None:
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
