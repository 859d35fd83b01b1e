"""Finding many strings in a text, with one array operation for each length.

An automaton would hand over every match as a Python object: twenty million for 哈, 哈哈, … in a long laugh.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from zhtag.text.arrays import Codes, Ints, code_points
from zhtag.text.characters import CODE_POINTS

_LAST = np.iinfo(np.intp).max


class Trie:
    """A node is its place in its level, which is sorted by parent and then by code point."""

    def __init__(self, strings: Sequence[str]) -> None:
        """The strings are distinct, and none is empty or holds a line break."""
        codes = code_points("".join(strings))
        left = np.array(list(map(len, strings)), np.intp)
        places, indexes, nodes = left.cumsum() - left, np.arange(len(strings)), np.zeros_like(left)
        self._levels: list[tuple[Ints, Ints]] = []
        while len(indexes):
            keys, nodes = np.unique(nodes * CODE_POINTS + codes[places], return_inverse=True)
            ending = np.full(len(keys), -1)
            ending[nodes[left == 1]] = indexes[left == 1]
            self._levels.append((np.append(keys, _LAST), ending))
            going = left > 1
            places, indexes, nodes, left = places[going] + 1, indexes[going], nodes[going], left[going] - 1

    def matches(self, codes: Codes, starts: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """The starts, ends and strings' indexes of each length in turn. `codes` ends with a line break."""
        nodes = np.zeros_like(starts)
        for depth, (keys, ending) in enumerate(self._levels):
            wanted = nodes * CODE_POINTS + codes[depth:].take(starts)
            nodes = keys.searchsorted(wanted)
            going = keys.take(nodes) == wanted
            starts, nodes = starts[going], nodes[going]
            if not len(starts):
                return
            indexes = ending.take(nodes)
            if (whole := indexes >= 0).any():
                found = starts[whole]
                yield found, found + (depth + 1), indexes[whole]
