"""Arranging strings of numbers as the arrays that a trie is made from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Ids, Ints
from zhtag.text.characters import CODE_POINTS


def trie_levels(symbols: NDArray[Any], lengths: Ints) -> tuple[Ids, Ids, Ints]:
    """How many children each node has, each node's symbol from node 1, and the node where each string ends.

    `symbols` holds the strings end to end. None is empty.
    """
    places, reached = lengths.cumsum() - lengths, np.zeros(len(lengths), np.intp)
    going = np.arange(len(lengths))
    levels, numbered = [np.zeros(0, np.intp)], 0
    while len(going):
        depth = len(levels) - 1
        keys = reached[going] * CODE_POINTS + symbols[places[going] + depth]
        level, numbers = np.unique(keys, return_inverse=True)
        reached[going] = numbered + 1 + numbers
        levels.append(level)
        numbered += len(level)
        going = going[lengths[going] > depth + 1]
    parents, last_symbols = np.divmod(np.concatenate(levels), CODE_POINTS)
    return np.bincount(parents).astype(np.int32), last_symbols.astype(np.int32), reached
