"""Which sequences of BMES or BIO tags are legal, under each kind of edge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Bools, Floats
from zhtag.text.edges import CUT, FREE, JOIN, KINDS, WORD_CUT

Learned = Sequence[Sequence[float]] | None


@dataclass(frozen=True, slots=True)
class Scheme:
    labels: tuple[str, ...]
    allowed: Bools  # [edge, label before, label after]
    transitions: Floats  # The same as scores: minus infinity, else 0 or what a CRF has learned.
    weights: NDArray[np.float64]  # Their exponentials.
    learned: bool
    masks: Floats  # [edge before * KINDS + edge after, label]
    opens: Bools  # Labels that start a span.


def _scheme(
    labels: Sequence[str], rule: Callable[[int, str, str], bool], opening: str, learned: Learned
) -> Scheme:
    allowed = np.array([[[rule(edge, a, b) for b in labels] for a in labels] for edge in range(KINDS)])
    possible = np.expand_dims(allowed.any(axis=1), 1) & allowed.any(axis=2)
    # Nothing is learned across a cut, so that one text never reaches into the next.
    scores = np.zeros(allowed.shape)
    scores[np.arange(KINDS) != CUT] = 0 if learned is None else learned
    transitions = np.where(allowed, scores, -np.inf).astype(np.float32)
    return Scheme(
        tuple(labels),
        allowed,
        transitions,
        np.exp(transitions, dtype=np.float64),
        learned is not None,
        np.where(possible, 0, -np.inf).astype(np.float32).reshape(KINDS * KINDS, -1),
        np.array([label[0] in opening for label in labels]),
    )


def _bmes_rule(edge: int, before: str, after: str) -> bool:
    ended, starts = before in "ES", after in "BS"
    return ended == starts and (edge == FREE or starts == (edge != JOIN))


def _bio_rule(edge: int, before: str, after: str) -> bool:
    if after[0] == "I":
        return before[2:] == after[2:] and edge in (FREE, JOIN, WORD_CUT)
    return edge != JOIN or before == after == "O"


def bmes(labels: Sequence[str], learned: Learned = None) -> Scheme:
    return _scheme(labels, _bmes_rule, "BS", learned)


def bio(labels: Sequence[str], learned: Learned = None) -> Scheme:
    return _scheme(labels, _bio_rule, "B", learned)
