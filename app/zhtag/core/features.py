"""The pairs and listed words in a sequence of tokens, as the lexicon network reads them."""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.tries import Trie
from cython.cimports.zhtag.core.types import (
    LENGTHS,
    LONGEST_WORD,
    PLACES,
    WORD_KINDS,
    ByteRows,
    Ids,
    Index,
    Int,
    IntRows,
    Ints,
)
from numpy.typing import NDArray


def pair_ids(pairs: Trie, tokens: Ids) -> NDArray[Any]:
    """For each token, its pair with the one to its left, and with the one to its right."""
    of_gaps = np.zeros(len(tokens) + 1, np.int32)
    between: Ids = of_gaps[1:]
    pairs.prepare(tokens)
    with cython.nogil:
        pairs.pair_values(tokens, 0, len(tokens) - 1, between)
    return np.stack([of_gaps[: len(tokens)], of_gaps[1:]], axis=1)


def listed_words(words: Trie, tokens: Ids) -> NDArray[Any]:
    """Three rows: the starts, ends and kinds of every listed word, ordered by start and then end."""
    result = np.empty((3, len(tokens) * (LONGEST_WORD - 1)), np.intp)  # Most of it is never touched.
    found: IntRows = result
    count: Index = 0
    start: Index
    end: Index
    words.prepare(tokens)
    with cython.nogil:
        for start in range(len(tokens)):
            node: Int = words.child(0, tokens[start])
            for end in range(start + 2, min(start + LONGEST_WORD, len(tokens)) + 1):
                if not node:
                    break
                node = words.child(node, tokens[end - 1])
                if words.value(node):
                    found[0, count], found[1, count], found[2, count] = start, end, words.value(node)
                    count += 1
    return result[:, :count].copy()


def match_bits(starts: Ints, ends: Ints, kinds: Ints, size: Index) -> NDArray[Any]:
    """For each of `size` tokens, a 1 for each place, length and kind of the words that cover it."""
    result = np.zeros((size, PLACES * LENGTHS * WORD_KINDS), np.uint8)
    bits: ByteRows = result
    word: Index
    at: Index
    kind: Index
    with cython.nogil:
        for word in range(len(starts)):
            length: Index = min(ends[word] - starts[word] - 2, LENGTHS - 1)
            for at in range(starts[word], ends[word]):
                place: Index = 0 if at == starts[word] else 2 if at == ends[word] - 1 else 1
                first: Index = (place * LENGTHS + length) * WORD_KINDS
                for kind in range(WORD_KINDS):
                    bits[at, first + kind] |= kinds[word] >> kind & 1
    return result
