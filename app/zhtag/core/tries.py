"""Looking up strings of numbers.

A node's children lie in a small hash table of their own, so that a step down reads one place in memory.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.tries import END, NODE, START, VALUE, Column, NodeAddress
from cython.cimports.zhtag.core.types import IdRows, Ids, Index, Int, Key, prefetch
from numpy.typing import NDArray

GOLDEN = cython.declare(Key, 0x9E3779B97F4A7C15)  # Spreads symbols evenly over a table.
ROOT_TABLE = cython.declare(Index, 1)  # Its first row.


def _home(symbol: Int, row_count: Int) -> Index:
    """Where in a table the search for a symbol begins."""
    share: Key = (symbol * GOLDEN) >> 32  # Of 2 to the 32nd.
    return (share * row_count) >> 32


@cython.final
@cython.cclass
class Trie:
    """The root is node 0. A node's value is 0 unless a string ends there.

    Filling a lexicon's tables would slow every start, so `prepare` fills those that a text needs.
    """

    def __init__(self, child_counts: NDArray[Any], symbols: NDArray[Any], values: NDArray[Any]) -> None:
        """The arrays list the nodes level by level, which numbers them. Only `child_counts` has the root."""
        self._symbols, self._values = symbols, values
        first_children = np.zeros(len(symbols) + 2, np.int32)
        first_children[0], first_children[1 : len(child_counts) + 1] = 1, child_counts
        self._first_children = first_children.cumsum(out=first_children)

        tops = symbols[: first_children[1] - 1]
        unfilled = np.zeros(int(tops.max(initial=0)) + 1, np.int32)
        unfilled[tops] = np.arange(1, len(tops) + 1)
        self._unfilled = unfilled

        self._nodes = np.zeros(2 + 2 * len(symbols), "i4,i4,i4,i4")  # More than is ever touched.
        self._nodes[0].first_row, self._nodes[0].row_count = ROOT_TABLE, self._rows_under(0)
        self._free = ROOT_TABLE + self._rows_under(0)

    def prepare(self, symbols: Ids) -> Int:
        """Must come before a search for strings that start with these symbols.

        It holds the GIL and writes only to empty rows, so other threads may search meanwhile.
        """
        at: Index
        for at in range(len(symbols)):
            symbol: Int = symbols[at]
            if 0 <= symbol < len(self._unfilled) and self._unfilled[symbol]:
                _fill_branch(self, self._symbols, self._values, symbol)
        return 0

    def _rows_under(self, number: Index) -> Int:
        """About half stay empty, so that a search soon ends. An only child, as most are, needs no room."""
        children: Int = self._first_children[number + 1] - self._first_children[number]
        return max(2 * children - 1, 0)

    def _place(self, number: Index, symbol: Int, value: Int, table: Index, rows: Int) -> Int:
        """Puts a node in its parent's table, and sets a table aside for its children."""
        place: Index = _home(symbol, rows)
        while self._nodes[table + place].key:
            place = place + 1 if place + 1 < rows else 0
        node: NodeAddress = cython.address(self._nodes[table + place])
        node.key, node.value, node.row_count = symbol + 1, value, self._rows_under(number)
        node.first_row = self._free if node.row_count else 0
        self._free += node.row_count
        return 0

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


def _fill_branch(trie: Trie, symbols: Column, values: Column, symbol: Int) -> None:
    """Places the root's child with this symbol, and then the nodes below it, a level at a time."""
    top: Index = trie._unfilled[symbol]
    if not top:  # Another thread has just done so.
        return
    trie._unfilled[symbol] = 0
    table: Index = trie._free  # The next one to fill. They were set aside in the order of their parents.
    trie._place(top, symbol, values[top - 1], ROOT_TABLE, trie._nodes[0].row_count)
    low: Index = top
    high: Index = top + 1
    parent: Index
    child: Index
    while low < high:
        for parent in range(low, high):
            rows: Int = trie._rows_under(parent)
            for child in range(trie._first_children[parent], trie._first_children[parent + 1]):
                trie._place(child, symbols[child - 1], values[child - 1], table, rows)
            table += rows
        low, high = trie._first_children[low], trie._first_children[high]


def numbered_pairs(counts: Ids, seconds: Ids) -> Trie:
    """Numbers pairs from 1, in order. `counts` says how many start with each symbol."""
    firsts = np.arange(len(counts), dtype=np.int32)
    numbers = np.arange(1, len(seconds) + 1, dtype=np.int32)
    return Trie(
        child_counts=np.insert(counts, 0, len(counts)),
        symbols=np.concatenate([firsts, seconds]),
        values=np.concatenate([np.zeros_like(firsts), numbers]),
    )
