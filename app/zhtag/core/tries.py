"""Looking up pairs and strings of numbers."""

import numpy as np
from cython.cimports.zhtag.core.types import Ids, Index, Int, Key, prefetch

import cython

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
        bits = (most + most // 2 + 1).bit_length()
        self._slots = np.zeros((1 << bits, 3), np.int32)
        self._shift = 64 - bits

    def _first_place(self, first: Int, second: Int) -> Index:
        key: Key = cython.cast(Key, first) << 32 | second
        return (key * GOLDEN) >> self._shift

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
            place = (place + 1) & (len(self._slots) - 1)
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
    number: Int = 0
    first: Int
    with cython.nogil:
        for first in range(len(counts)):
            for _ in range(counts[first]):
                number += 1
                table.put(first, seconds[number - 1], number)
    return table


@cython.final
@cython.cclass
class Trie:
    """The root is node 0. The others are numbered level by level, in the order of their symbols."""

    def __init__(self, child_counts: Ids, symbols: Ids, values: Ids) -> None:
        """`symbols` and `values` start at node 1. A node's value is 0 unless a string ends there."""
        node: Int
        child: Int
        in_table: Index = 0
        self._nodes = np.zeros((len(symbols) + 2, 3), np.int32)
        self._nodes[0, FIRST_CHILD] = 1
        for node in range(len(symbols) + 1):
            count: Int = child_counts[node] if node < len(child_counts) else 0
            self._nodes[node + 1, FIRST_CHILD] = self._nodes[node, FIRST_CHILD] + count
            if node:
                self._nodes[node, SYMBOL], self._nodes[node, VALUE] = symbols[node - 1], values[node - 1]
            if count > MOST_SCANNED:
                in_table += count

        # Every descent starts at the root, so its children have a plain array.
        roots: Index = self._nodes[1, FIRST_CHILD] - 1
        self._roots = np.zeros(symbols[roots - 1] + 1 if roots else 0, np.int32)
        for child in range(1, roots + 1):
            self._roots[symbols[child - 1]] = child

        self._wide = Table(in_table)
        for node in range(1, len(child_counts)):
            if child_counts[node] > MOST_SCANNED:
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
