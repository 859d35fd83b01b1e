"""Looking up pairs and strings of numbers."""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.types import Ids, Index, Int, Key, prefetch
from numpy.typing import NDArray

# The columns of a table's slot, and of a trie's node.
FIRST = cython.declare(Index, 0)
SECOND = cython.declare(Index, 1)
FIRST_CHILD = cython.declare(Index, 0)
SYMBOL = cython.declare(Index, 1)
VALUE = cython.declare(Index, 2)

MOST_SCANNED = cython.declare(Int, 8)  # A node with more children has them in a table.
GOLDEN = cython.declare(Key, 0x9E3779B97F4A7C15)  # Spreads keys evenly over the slots.


@cython.final
@cython.cclass
class Table:
    """A number above 0 for each of some pairs, by open addressing."""

    def __init__(self, most: int) -> None:
        self._slots = np.zeros((2 * most + 1, 3), np.int32)

    def _first_place(self, first: Int, second: Int) -> Index:
        key: Key = cython.cast(Key, first) << 32 | second
        share: Key = (key * GOLDEN) >> 32  # Of 2 to the 32nd.
        return (share * len(self._slots)) >> 32

    def expect(self, first: Int, second: Int) -> Int:
        """Makes a `get` that follows soon quicker."""
        prefetch(cython.address(self._slots[self._first_place(first, second), FIRST]))
        return 0

    def _place(self, first: Int, second: Int) -> Index:
        """The pair's slot, or the empty one that it would take."""
        place: Index = self._first_place(first, second)
        while self._slots[place, VALUE]:
            if self._slots[place, FIRST] == first and self._slots[place, SECOND] == second:
                break
            place = place + 1 if place + 1 < len(self._slots) else 0
        return place

    def put(self, first: Int, second: Int, value: Int) -> Int:
        place: Index = self._place(first, second)
        self._slots[place, FIRST], self._slots[place, SECOND] = first, second
        self._slots[place, VALUE] = value
        return 0

    def get(self, first: Int, second: Int) -> Int:
        """0 for a pair that is not there."""
        return self._slots[self._place(first, second), VALUE]


def numbered_pairs(counts: Ids, seconds: Ids) -> Table:
    """Numbers pairs from 1, in order. `counts` says how many start with each number."""
    table: Table = Table(len(seconds))
    low: Index = 0
    first: Int
    at: Index
    with cython.nogil:
        for first in range(len(counts)):
            for at in range(low, low + counts[first]):
                table.expect(first, seconds[at])
            for at in range(low, low + counts[first]):
                table.put(first, seconds[at], at + 1)
            low += counts[first]
    return table


@cython.final
@cython.cclass
class Trie:
    """The root is node 0. The others are numbered level by level, in the order of their symbols."""

    def __init__(self, child_counts: NDArray[Any], symbols: NDArray[Any], values: NDArray[Any]) -> None:
        """`symbols` and `values` start at node 1. A node's value is 0 unless a string ends there."""
        nodes = np.zeros((len(symbols) + 2, 3), np.int32)
        nodes[1 : len(symbols) + 1, SYMBOL], nodes[1 : len(symbols) + 1, VALUE] = symbols, values
        nodes[0, FIRST_CHILD], nodes[1 : len(child_counts) + 1, FIRST_CHILD] = 1, child_counts
        self._nodes = nodes
        node: Int
        child: Int
        for node in range(1, len(self._nodes)):
            self._nodes[node, FIRST_CHILD] += self._nodes[node - 1, FIRST_CHILD]

        # Every descent starts at the root, so its children have a plain array.
        roots: Index = self._nodes[1, FIRST_CHILD] - 1
        self._roots = np.zeros(self._nodes[roots, SYMBOL] + 1, np.int32)
        for child in range(1, roots + 1):
            self._roots[self._nodes[child, SYMBOL]] = child

        wide_nodes = (child_counts[1:] > MOST_SCANNED).nonzero()[0] + 1
        self._wide = Table(int(child_counts[wide_nodes].sum()))
        for node in wide_nodes.tolist():
            for child in range(self._nodes[node, FIRST_CHILD], self._nodes[node + 1, FIRST_CHILD]):
                self._wide.expect(node, self._nodes[child, SYMBOL])
            for child in range(self._nodes[node, FIRST_CHILD], self._nodes[node + 1, FIRST_CHILD]):
                self._wide.put(node, self._nodes[child, SYMBOL], child)

    def expect(self, node: Int, symbol: Int) -> Int:
        """Makes a `child` that follows soon quicker."""
        first: Int = self._nodes[node, FIRST_CHILD]
        if self._nodes[node + 1, FIRST_CHILD] - first > MOST_SCANNED:
            return self._wide.expect(node, symbol)
        prefetch(cython.address(self._nodes[first, SYMBOL]))
        return 0

    def child(self, node: Int, symbol: Int) -> Int:
        """0 if there is none."""
        if not node:
            return self._roots[symbol] if symbol < len(self._roots) else 0
        first: Int = self._nodes[node, FIRST_CHILD]
        last: Int = self._nodes[node + 1, FIRST_CHILD]
        child: Int
        if last - first > MOST_SCANNED:
            child = self._wide.get(node, symbol)
            prefetch(cython.address(self._nodes[child, VALUE]))
            return child
        for child in range(first, last):
            if self._nodes[child, SYMBOL] == symbol:
                return child
        return 0

    def value(self, node: Int) -> Int:
        return self._nodes[node, VALUE]
