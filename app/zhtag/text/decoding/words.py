"""A words head's best cut."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from zhtag.text.arrays import Bytes, Floats, Ints
from zhtag.text.decoding.probabilities import Doubles, softmax
from zhtag.text.decoding.schemes import Scheme
from zhtag.text.decoding.viterbi import best_path
from zhtag.text.edges import FREE, WORD_CUT

# Not infinite, since a URL or a dictionary entry may leave no other way.
_LAST_RESORT = 1000


def edge_chances(logits: Floats, edges: Bytes, scheme: Scheme) -> Doubles:
    """How likely a word is to start at each unit."""
    return softmax(scheme.masked(logits, edges)) @ scheme.opens


def word_starts(
    logits: Floats, edges: Bytes, scheme: Scheme, links: Ints, non_words: Collection[tuple[int, int]] = ()
) -> Ints:
    """A word that is one of `non_words` gets a cut at its likeliest place, and the decoder looks again."""
    while True:
        scores = scheme.masked(logits, edges)
        if len(links):
            scores[links[:, None], [scheme.labels.index("B"), scheme.labels.index("E")]] -= _LAST_RESORT
        starts: Ints = scheme.opens.take(best_path(scores, edges, scheme)).nonzero()[0]
        if not non_words:
            return starts
        words = pairwise([*starts.tolist(), len(logits)])
        refused = [(a, b) for a, b in words if (a, b) in non_words and FREE in edges[a + 1 : b]]
        if not refused:
            return starts
        chances, edges = np.where(edges[:-1] == FREE, edge_chances(logits, edges, scheme), -1), edges.copy()
        for start, end in refused:
            # Its ends stay too, so that each round leaves shorter words and the rounds are few.
            for edge in (start, start + 1 + chances[start + 1 : end].argmax(), end):
                edges[edge] = max(edges[edge], WORD_CUT)
