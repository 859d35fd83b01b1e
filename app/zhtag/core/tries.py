"""Looking up strings of numbers.

A node's children lie in a small hash table of their own, so that a step down reads one place in memory.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.tries import END, NODE, START, VALUE, Column, NodeAddress, Nodes
from cython.cimports.zhtag.core.types import IdRows, Ids, Index, Int, Key, prefetch
from numpy.typing import NDArray

GOLDEN = cython.declare(Key, 0x9E3779B97F4A7C15)  # Spreads symbols evenly over a table.


def _rows_for(children: Int) -> Int:
    """About half stay empty, so that a search soon ends. An only child, as most are, needs no room."""
    return max(2 * children - 1, 0)


def _home(symbol: Int, row_count: Int) -> Index:
    """Where in a table the search for a symbol begins."""
    share: Key = (symbol * GOLDEN) >> 32  # Of 2 to the 32nd.
    return (share * row_count) >> 32


def _fill(nodes: Nodes, child_counts: Column, symbols: Column, values: Column) -> None:
    """The tables follow each other in the order of their parents, so memory is written front to back."""
    if child_counts[0]:
        nodes[0].first_row, nodes[0].row_count = 1, _rows_for(child_counts[0])
    table: Index = 1
    free: Index = table + nodes[0].row_count  # Where the next node's table will be.
    number: Index = 0  # Of the last node that was placed.
    parent: Index
    with cython.nogil:
        for parent in range(len(child_counts)):
            rows: Int = _rows_for(child_counts[parent])
            for _ in range(child_counts[parent]):
                place: Index = _home(symbols[number], rows)
                while nodes[table + place].key:
                    place = place + 1 if place + 1 < rows else 0
                node: NodeAddress = cython.address(nodes[table + place])
                node.key, node.value = symbols[number] + 1, values[number]
                number += 1
                if number < len(child_counts) and child_counts[number]:
                    node.first_row, node.row_count = free, _rows_for(child_counts[number])
                    free += node.row_count
            table += rows


@cython.final
@cython.cclass
class Trie:
    """The root is node 0. A node's value is 0 unless a string ends there."""

    def __init__(self, child_counts: NDArray[Any], symbols: NDArray[Any], values: NDArray[Any]) -> None:
        """The arrays list the nodes level by level. Only `child_counts` has the root."""
        if not len(child_counts):
            child_counts = np.zeros(1, symbols.dtype)
        nodes = np.zeros(1 + 2 * len(symbols) - np.count_nonzero(child_counts), "i4,i4,i4,i4")
        _fill(nodes, child_counts, symbols, values)
        self._nodes = nodes

    def child(self, node: Int, symbol: Int) -> Int:
        """0 if there is none."""
        table: Index = self._nodes[node].first_row
        rows: Int = self._nodes[node].row_count
        place: Index = _home(symbol, rows)
        for _ in range(rows):
            key: Int = self._nodes[table + place].key
            if key == symbol + 1:
                return table + place
            if not key:
                break
            place = place + 1 if place + 1 < rows else 0
        return 0

    def value(self, node: Int) -> Int:
        return self._nodes[node].value

    def _expect(self, node: Int, symbol: Int) -> Int:
        """Makes a `child` that follows soon quicker."""
        row: Index = self._nodes[node].first_row + _home(symbol, self._nodes[node].row_count)
        prefetch(cython.address(self._nodes[row]))
        return 0

    def pair_values(self, symbols: Ids, first: Index, last: Index, values: Ids) -> Int:
        """Writes the value of the two symbols that start at each of `first:last`."""
        at: Index
        for at in range(last - first):
            values[at] = self.child(0, symbols[first + at])
            self._expect(values[at], symbols[first + at + 1])
        for at in range(last - first):
            if values[at]:
                values[at] = self.value(self.child(values[at], symbols[first + at + 1]))
        return 0

    def find_all(
        self, symbols: Ids, first: Index, last: Index, longest: Index, descents: IdRows, found: IdRows
    ) -> Index:
        """Writes the strings of 2 to `longest` symbols that start in `first:last`, and returns their number.

        All places descend together, a level at a time, so that their lookups wait together.
        """
        going: Index = last - first
        count: Index = 0
        at: Index
        length: Index
        for at in range(going):
            descents[at, START], descents[at, NODE] = first + at, 0
        for length in range(1, longest + 1):
            kept: Index = 0
            for at in range(going):
                start: Int = descents[at, START]
                node: Int = self.child(descents[at, NODE], symbols[start + length - 1])
                self._expect(node, symbols[start + length])
                # A row that is not wanted is overwritten. An `if` would be guessed wrong half the time.
                descents[kept, START], descents[kept, NODE] = start, node
                kept += node != 0
                value: Int = self.value(node) if length > 1 else 0
                found[count, START], found[count, END], found[count, VALUE] = start, start + length, value
                count += value != 0
            going = kept
        return count


def numbered_pairs(counts: Ids, seconds: Ids) -> Trie:
    """Numbers pairs from 1, in order. `counts` says how many start with each symbol."""
    firsts = np.arange(len(counts), dtype=np.int32)
    numbers = np.arange(1, len(seconds) + 1, dtype=np.int32)
    return Trie(
        child_counts=np.insert(counts, 0, len(counts)),
        symbols=np.concatenate([firsts, seconds]),
        values=np.concatenate([np.zeros_like(firsts), numbers]),
    )
