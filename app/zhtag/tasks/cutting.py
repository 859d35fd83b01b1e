"""The two ways to cut a document into words: by the edge network's gaps, or by a head's BMES tags."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from zhtag.core.gaps import word_bounds
from zhtag.core.viterbi import Lattice
from zhtag.text.arrays import Bytes, Floats, Ints, softmax
from zhtag.text.document import Document
from zhtag.text.edges import FREE, JOIN, KINDS, WORD_CUT
from zhtag.text.schemes import Scheme

# Not infinite, since a URL or a dictionary entry may leave no other way.
_LAST_RESORT = 1000


class Cutter(Protocol):
    def bounds(self, edges: Bytes) -> Ints:
        """Where each word starts, and then where the last one ends."""

    def chances(self, edges: Bytes) -> Floats:
        """How likely a word is to start at each unit."""


class GapCutter(NamedTuple):
    document: Document
    scores: Floats  # Of the gap before each token.

    def bounds(self, edges: Bytes) -> Ints:
        return word_bounds(self.document, self.scores, edges)

    def chances(self, edges: Bytes) -> Floats:
        of_network = (1 + np.tanh(self.scores.take(self.document.slots) / 2)) / 2
        chances: Floats = np.where(edges[:-1] == FREE, of_network, edges[:-1] != JOIN)
        return chances


class TagCutter(NamedTuple):
    document: Document
    logits: Floats  # [unit, label]
    scheme: Scheme

    def bounds(self, edges: Bytes) -> Ints:
        logits = self.logits
        if self.document.link_count:  # A link is the middle of a word, or else stands alone.
            logits, ends = logits.copy(), [self.scheme.labels.index(label) for label in "BE"]
            logits[self.document.links[:, None], ends] -= _LAST_RESORT
        return Lattice(logits, edges, self.scheme).word_bounds()

    def chances(self, edges: Bytes) -> Floats:
        masks = self.scheme.masks.take(edges[:-1] * KINDS + edges[1:], axis=0)
        chances: Floats = softmax(self.logits + masks) @ self.scheme.opens
        return chances


def bounds_without(non_words: Collection[tuple[int, int]], cutter: Cutter, edges: Bytes) -> Ints:
    """A word that is one of `non_words` gets a cut at its likeliest place, and the cutter looks again."""
    while True:
        bounds = cutter.bounds(edges)
        words = pairwise(bounds.tolist())
        refused = [(a, b) for a, b in words if (a, b) in non_words and FREE in edges[a + 1 : b]]
        if not refused:
            return bounds
        chances, edges = np.where(edges[:-1] == FREE, cutter.chances(edges), -1), edges.copy()
        for start, end in refused:
            # Its ends stay too, so that each round leaves shorter words and the rounds are few.
            for edge in (start, start + 1 + chances[start + 1 : end].argmax(), end):
                edges[edge] = max(edges[edge], WORD_CUT)
