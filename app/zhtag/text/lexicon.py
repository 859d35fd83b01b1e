"""What the lexicon network is handed beside the characters: their pairs, and the listed words around them.

Everything is computed from tokens, so width, case and script never matter. Rows may be laid end to end, since
no word holds a special token.
"""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Bytes, Ids, Ints

Shorts = NDArray[np.uint16]

KINDS = 16  # Of list. A word has a bit for each.
LONGEST_WORD = 10
_PLACES, _LENGTHS = 3, 4  # Begin, middle or end of a word of 2, 3, 4 or more characters.
MATCH_BITS = _PLACES * _LENGTHS * KINDS
TOKENS = 1 << 16


class Words(NamedTuple):
    starts: Ints
    ends: Ints
    kinds: Shorts


class Features(NamedTuple):
    pairs: Ids  # [..., 2]: with the token to the left, and to the right. 0 for a pair that is not known.
    matches: Bytes  # [..., MATCH_BITS], each 0 or 1.


def pair_keys(tokens: Ids) -> Ints:
    """A number for each token and the next."""
    return tokens[:-1].astype(np.intp) * TOKENS + tokens[1:]


def _find(keys: Ints, wanted: Ints) -> Ints:
    """The place of each in the sorted keys, from 1; 0 for one that is not there."""
    if not len(keys):
        return np.zeros(len(wanted), np.intp)
    places: Ints = keys.searchsorted(wanted, "right")
    places *= keys.take(places - 1) == wanted
    return places


class Lexicon:
    """Words are a trie in one sorted array, which all positions of a text descend together.

    Nodes are numbered from 1, level by level, and a node's key is its parent × TOKENS + its token.
    """

    def __init__(self, nodes: Ints, kinds: Shorts, pairs: Ints) -> None:
        self._nodes, self._pairs = nodes, pairs
        self._kinds = np.concatenate([np.zeros(1, np.uint16), kinds])
        self._firsts = _find(nodes, np.arange(TOKENS))

    @classmethod
    def build(cls, words: Ids, kinds: Shorts, pairs: Ints) -> Self:
        """`words` has a row of tokens for each, padded with 0. One may come twice, with other kinds."""
        levels, numbered = [], 0
        reached = np.zeros(len(words), np.intp)
        for tokens in words.T:
            going = tokens > 0
            level, places = np.unique(reached[going] * TOKENS + tokens[going], return_inverse=True)
            reached[going] = numbered + 1 + places
            levels.append(level)
            numbered += len(level)
        merged = np.zeros(numbered, np.uint16)
        np.bitwise_or.at(merged, reached - 1, kinds)
        return cls(np.concatenate(levels), merged, np.unique(pairs))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Shorts]) -> Self:
        def keys(name: str) -> Ints:
            counts = arrays[f"{name}_counts"]
            joined: Ints = np.arange(0, len(counts) * TOKENS, TOKENS).repeat(counts)
            joined += arrays[f"{name}_tokens"]
            return joined

        return cls(keys("node"), arrays["kinds"], keys("pair"))

    def arrays(self) -> dict[str, Shorts]:
        """Each key's last token, and how many keys share what comes before it, which compresses well."""
        arrays = {"kinds": self._kinds[1:]}
        for name, keys in (("node", self._nodes), ("pair", self._pairs)):
            arrays[f"{name}_counts"] = np.bincount(keys // TOKENS).astype(np.uint16)
            arrays[f"{name}_tokens"] = (keys % TOKENS).astype(np.uint16)
        return arrays

    @property
    def pair_count(self) -> int:
        return len(self._pairs)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._kinds))

    def words(self, tokens: Ids) -> Words:
        """Every listed word in a sequence of tokens, the shorter first."""
        tokens = np.append(tokens, 0)  # Ends every descent.
        nodes = self._firsts.take(tokens)
        starts = np.arange(len(tokens))
        levels = []
        for length in range(2, LONGEST_WORD + 1):
            going = nodes.nonzero()[0]
            starts = starts.take(going)
            nodes = _find(self._nodes, nodes.take(going) * TOKENS + tokens.take(starts + (length - 1)))
            levels.append((starts, starts + length, nodes))
            if not len(nodes):
                break
        starts, ends, nodes = map(np.concatenate, zip(*levels, strict=True))
        kinds = self._kinds.take(nodes)
        listed = kinds.nonzero()[0]
        return Words(starts.take(listed), ends.take(listed), kinds.take(listed))

    def has(self, tokens: Ids) -> bool:
        starts, ends, _ = self.words(tokens)
        return bool((ends - starts == len(tokens)).any())

    def pair_ids(self, rows: Ids) -> Ids:
        pairs = np.zeros((rows.size, 2), np.int32)
        pairs[1:, 0] = pairs[:-1, 1] = _find(self._pairs, pair_keys(rows.ravel()))
        return pairs.reshape(*rows.shape, 2)

    def features(self, rows: Ids) -> Features:
        return Features(self.pair_ids(rows), match_bits(self.words(rows.ravel()), rows.shape))


def match_bits(words: Words, shape: tuple[int, ...]) -> Bytes:
    """For each position, a bit for each place, length and kind of the words that cover it."""
    lengths = words.ends - words.starts
    stops = lengths.cumsum()
    positions = np.arange(lengths.sum()) + (words.ends - stops).repeat(lengths)
    places = np.ones(len(positions), np.intp)
    places[stops - lengths], places[stops - 1] = 0, 2
    cells = (positions * _PLACES + places) * _LENGTHS + np.minimum(lengths - 2, _LENGTHS - 1).repeat(lengths)
    kinds = np.zeros(prod(shape) * _PLACES * _LENGTHS, "<u2")
    np.bitwise_or.at(kinds, cells, words.kinds.repeat(lengths))
    return np.unpackbits(kinds.view(np.uint8), bitorder="little").reshape(*shape, MATCH_BITS)
