"""A first vector for each frequent pair of characters, from what stands around it in plain text.

Each place near a pair is counted apart, so pairs that fill the same role come out alike: 杭州 and 武汉, not
杭州 and 州市.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from zhtag.text.arrays import Floats, Ids, Ints
from zhtag.text.document import CLS, SEP
from zhtag.text.lexicon import TOKENS, pair_keys
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.recipes.plan import LexiconSettings
from zhtag_export.training.factoring import vectors_from_counts

_CHUNK = 20_000
_FEWEST = 3  # Occurrences of a pair.
_NEIGHBOURS = 30_000  # The most frequent pairs, which also count as context.
_REACH = (1, 2)
_SPREAD = 0.5


def _pairs_of(texts: Sequence[str], base: Checkpoint) -> Ints:
    """Each text's pairs in turn, with those that its ends make with the special tokens."""
    found = []
    for low in range(0, len(texts), _CHUNK):
        document = base.encode(texts[low : low + _CHUNK])
        first_units = document.starts.searchsorted(document.origins)
        bounds = np.append(document.slots, len(document.tokens))[first_units]
        for tokens in np.split(document.tokens, bounds[1:-1]):
            found.append(pair_keys(np.concatenate([[CLS], tokens[:-1], [SEP]])))
    return np.concatenate(found)


def _counts(pairs: Ints, rows: Ids, neighbours: Ids, size: int) -> sparse.csr_array:
    """A row for each pair, and a column for each character or frequent pair at each place near it."""
    blocks = []
    for values, sides in ((pairs // TOKENS, [1]), (pairs % TOKENS, [-1]), (neighbours, [1, -1])):
        for shift in (side * reach for side in sides for reach in _REACH):
            columns = np.roll(values, shift).astype(np.int32)
            known = (rows > 0) & (columns > 0)
            ones = np.ones(known.sum(), np.float32)
            blocks.append(sparse.csr_array((ones, (rows[known], columns[known])), (size, columns.max() + 1)))
    return sparse.hstack(blocks, "csr")


def pair_vectors(
    texts: Sequence[str], base: Checkpoint, settings: LexiconSettings, seed: int
) -> tuple[Ints, Floats]:
    """The most frequent pairs in order, and a vector for each, after a row for the unknown pair."""
    pairs = _pairs_of(texts, base)
    keys, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    by_count = np.argsort(-counts, kind="stable")[: min(settings.pairs, (counts >= _FEWEST).sum())]
    vectors = np.zeros((len(by_count) + 1, settings.pair_width), np.float32)

    def numbered(chosen: Ints) -> Ids:
        numbers = np.zeros(len(keys), np.int32)
        numbers[np.sort(chosen)] = np.arange(1, len(chosen) + 1)
        return numbers[places]

    if len(by_count):
        counted = _counts(pairs, numbered(by_count), numbered(by_count[:_NEIGHBOURS]), len(vectors))
        learned = vectors_from_counts(counted, settings.pair_width, seed)[1:]
        learned /= np.linalg.norm(learned, axis=1, keepdims=True).clip(1e-9)
        learned -= learned.mean(axis=0)
        vectors[1:, : learned.shape[1]] = _SPREAD * learned / max(learned.std(), 1e-6)
    return keys[np.sort(by_count)], vectors
