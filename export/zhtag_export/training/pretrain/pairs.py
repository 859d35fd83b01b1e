"""Sentence pairs, for next-sentence prediction."""

import random
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from zhtag.text.arrays import Ids
from zhtag.text.document import SEP
from zhtag_export.data.samples import EDGE, IGNORED, INSIDE, LABELS, TOKEN

# A pair's rows after the masked characters': whether its second part is random, and which part a token is in.
IS_RANDOM, SECOND = LABELS + 1, LABELS + 2


def _pair(first: Ids, second: Ids, is_random: bool, room: int) -> Ids:
    # The longer part gives way, and keeps the end that faces the other.
    kept = min(first.shape[1], max(room - 1 - second.shape[1], (room - 1) // 2))
    first, second = first[: LABELS + 1, -kept:], second[: LABELS + 1, : room - 1 - kept]
    pair = np.full((SECOND + 1, kept + 1 + second.shape[1]), IGNORED, np.int32)
    pair[: LABELS + 1, :kept], pair[: LABELS + 1, kept + 1 :] = first, second
    pair[TOKEN, kept], pair[EDGE, kept] = SEP, INSIDE
    pair[IS_RANDOM, 0], pair[SECOND, kept + 1 :] = is_random, 1
    return pair


def true_pairs(documents: Sequence[Sequence[Ids]], room: int) -> list[Ids]:
    return [_pair(first, second, False, room) for samples in documents for first, second in pairwise(samples)]


def half_random(pair: Ids, another: Callable[[], Ids], rng: random.Random, room: int) -> Ids:
    if rng.random() < 0.5:
        return pair
    other = another()
    first_and_separator = pair[:, pair[SECOND] != 1]
    second = other[:, other[SECOND] == 1]
    return _pair(first_and_separator[:, :-1], second, is_random=True, room=room)
