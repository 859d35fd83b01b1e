"""What the lexicon network is handed beside the characters: their pairs, and the listed words around them.

Everything is computed from tokens, so width, case and script never matter. Rows may be laid end to end, since
no word holds a special token.
"""

from collections.abc import Mapping
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from zhtag.core import features
from zhtag.core.tries import Trie, numbered_pairs
from zhtag.text.arrays import Bytes, Ids, Ints
from zhtag.text.trie_levels import trie_levels

Shorts = NDArray[np.uint16]

KINDS = 16  # Of list. A word has a bit for each.
LONGEST_WORD = 10
PLACES, LENGTHS = 3, 4  # Begin, middle or end of a word of 2, 3, 4 or more characters.
MATCH_BITS = PLACES * LENGTHS * KINDS
TOKENS = 1 << 16
_STORED = ("kinds", "node_counts", "node_tokens", "pair_counts", "pair_tokens")


class Words(NamedTuple):
    starts: Ints
    ends: Ints
    kinds: Ints


class Features(NamedTuple):
    pairs: Ids  # [..., 2]: with the token to the left, and to the right. 0 for a pair that is not known.
    matches: Bytes  # [..., MATCH_BITS], each 0 or 1.


def pair_keys(tokens: Ids) -> Ints:
    """A number for each token and the next."""
    return tokens[:-1].astype(np.intp) * TOKENS + tokens[1:]


class Lexicon:
    """Words, as a trie of tokens whose values are their kinds; and pairs of tokens, numbered from 1."""

    def __init__(self, arrays: Mapping[str, Shorts]) -> None:
        """For nodes and for pairs, each one's last token, and how many share what comes before it."""
        self._arrays = {name: np.ascontiguousarray(arrays[name], np.uint16) for name in _STORED}
        kinds, node_counts, node_tokens, pair_counts, pair_tokens = self._arrays.values()
        self.trie = Trie(node_counts, node_tokens, kinds)
        self.pairs = numbered_pairs(pair_counts.astype(np.int32), pair_tokens.astype(np.int32))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Shorts]]]:
        return type(self), (self._arrays,)

    @classmethod
    def build(cls, words: Ids, kinds: Shorts, pairs: Ints) -> Self:
        """`words` has a row of tokens for each, padded with 0. One may come twice, with other kinds."""
        lengths = np.count_nonzero(words, axis=1)
        counts, tokens, last_nodes = trie_levels(words[words > 0], lengths)
        merged = np.zeros(len(tokens), np.uint16)
        np.bitwise_or.at(merged, last_nodes - 1, kinds)
        firsts, seconds = np.divmod(np.unique(pairs), TOKENS)
        arrays: list[NDArray[Any]] = [merged, counts, tokens, np.bincount(firsts), seconds]
        return cls({name: each.astype(np.uint16) for name, each in zip(_STORED, arrays, strict=True)})

    def arrays(self) -> dict[str, Shorts]:
        return dict(self._arrays)

    @property
    def pair_count(self) -> int:
        return len(self._arrays["pair_tokens"])

    def __len__(self) -> int:
        return int(np.count_nonzero(self._arrays["kinds"]))

    def words(self, tokens: Ids) -> Words:
        """Every listed word in a sequence of tokens, ordered by start and then end."""
        return Words(*features.listed_words(self.trie, _flat(tokens)))

    def kinds_of(self, tokens: Ids) -> int:
        """A bit for each kind of list that has these tokens as one word."""
        starts, ends, kinds = self.words(tokens)
        return int(kinds[ends - starts == len(tokens)].sum())

    def pair_ids(self, rows: Ids) -> Ids:
        return features.pair_ids(self.pairs, _flat(rows)).reshape(*rows.shape, 2)

    def features(self, rows: Ids) -> Features:
        return Features(self.pair_ids(rows), match_bits(self.words(rows), rows.shape))


def _flat(rows: Ids) -> Ids:
    return np.require(rows, np.int32, ["C", "W"]).ravel()


def match_bits(words: Words, shape: tuple[int, ...]) -> Bytes:
    """For each position, a bit for each place, length and kind of the words that cover it."""
    return features.match_bits(*words, prod(shape)).reshape(*shape, MATCH_BITS)
