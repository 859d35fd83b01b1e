"""The edge network: a score for each gap between two tokens, from sums of table rows and convolutions.

Gap 0 of a line lies before its first token, and its last gap after its last token.
"""

from collections.abc import Mapping
from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.edge_network import BLOCK, WIDTH, Block
from cython.cimports.zhtag.core.tries import Table, Trie
from cython.cimports.zhtag.core.types import (
    CLS,
    LENGTHS,
    LONGEST_WORD,
    PLACES,
    SEP,
    Float,
    FloatRows,
    Ids,
    Index,
    Int,
    Numbers,
    prefetch,
)
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray

TILE = cython.declare(Index, 128)  # Gaps that are scored at a time, so that their rows stay in the cache.
STARTS = cython.declare(Index, 0)  # Where a listed word lies, seen from a gap.
SPANS = cython.declare(Index, 1)
ENDS = cython.declare(Index, 2)
START = cython.declare(Index, 0)  # The columns of a descent in the trie.
NODE = cython.declare(Index, 1)


def multiply(sums: Numbers, rows: Numbers, depth: Index, matrix: Numbers, count: Index) -> None:
    """Adds `rows` [count, depth] times `matrix` [depth, WIDTH] to `sums`. `count` is a multiple of BLOCK.

    This is the one costly loop. Like the others over a row it takes bare pointers, or it would not vectorise.
    """
    block = cython.declare(Block)
    row: Index
    inner: Index
    column: Index
    for _ in range(count // BLOCK):
        for column in range(BLOCK * WIDTH):
            block[column] = sums[column]
        for inner in range(depth):
            for row in range(BLOCK):
                factor: Float = rows[row * depth + inner]
                for column in range(WIDTH):
                    block[row * WIDTH + column] += factor * matrix[inner * WIDTH + column]
        for column in range(BLOCK * WIDTH):
            sums[column] = block[column]
        sums += BLOCK * WIDTH
        rows += BLOCK * depth


def _add(sums: Numbers, row: Numbers) -> Int:
    column: Index
    for column in range(WIDTH):
        sums[column] += row[column]
    return 0


@cython.final
@cython.cclass
class _Tile:
    """The gaps `low:high` of the line `tokens`, and room for their rows."""

    def __init__(self, rows: Index, margin: Index, pair_width: Index) -> None:
        self.tokens: Ids = None
        self.low = self.high = 0
        rows += BLOCK
        self.hidden = np.zeros((rows + 2 * margin, WIDTH), np.float32)
        self.sums = np.zeros((rows, WIDTH), np.float32)
        self.pair_vectors = np.zeros((rows, pair_width), np.float32)
        self.pairs = np.zeros(rows, np.int32)
        self.descents = np.zeros((rows + LONGEST_WORD, 2), np.intp)

    def token(self, at: Index) -> Int:
        return CLS if at < 0 else self.tokens[at] if at < len(self.tokens) else SEP

    def whole_blocks(self) -> Index:
        """Its number of gaps, rounded up."""
        return (self.high - self.low + BLOCK - 1) // BLOCK * BLOCK


@cython.final
@cython.cclass
class EdgeNetwork:
    def __init__(self, pairs: Table, words: Trie, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.pairs, self.words = pairs, words
        self.pair_vectors, self.pair_scales = arrays["pair_vectors"], arrays["pair_scales"]
        self.from_pairs, self.characters = arrays["from_pairs"], arrays["characters"]
        self.kind_sets, self.matches = arrays["kind_sets"], arrays["matches"]
        self.dilations, self.convolutions = arrays["dilations"], arrays["convolutions"]
        self.biases = arrays["biases"]
        self.output_biases = arrays["output_biases"]
        self.reach = sum(arrays["dilations"].tolist())
        self.spare_tiles: list[_Tile] = []

        # The loops over a row do not check its length.
        layers = len(arrays["dilations"])
        shapes = {
            "from_pairs": (arrays["pair_vectors"].shape[1], WIDTH),
            "characters": (len(arrays["characters"]), 2, WIDTH),
            "matches": (len(arrays["matches"]), PLACES * LENGTHS, WIDTH),
            "convolutions": (3 * layers, WIDTH, WIDTH),
            "biases": (layers, WIDTH),
            "outputs": (len(arrays["output_biases"]), WIDTH),
        }
        for name, shape in shapes.items():
            if arrays[name].shape != shape:
                raise ValueError(f"{name} has the shape {arrays[name].shape}, not {shape}")
        if not all(1 <= each <= TILE for each in arrays["dilations"].tolist()):
            raise ValueError(f"dilations are from 1 to {TILE}")
        # As a square matrix, so that the one quick loop serves.
        self.outputs = np.pad(arrays["outputs"].T, ((0, 0), (0, WIDTH - len(arrays["outputs"])))).copy()

    def scores(self, document: Document) -> NDArray[Any]:
        """For each head, the logit of the gap before each token. Each line is read on its own."""
        result = np.zeros((len(self.output_biases), document.token_count), np.float32)
        scores: FloatRows = result
        if not self.spare_tiles:
            self.spare_tiles.append(_Tile(TILE + 2 * self.reach, self.reach, len(self.from_pairs)))
        tile: _Tile = self.spare_tiles.pop()
        unit: Index = 0
        with cython.nogil:
            while unit < document.size:
                first: Index = document._slots[unit]
                unit = document.line_end(unit)
                tile.tokens = document._tokens[first : document._slots[unit - 1] + 1]
                self._score_line(tile, scores, first)
        tile.tokens = None
        self.spare_tiles.append(tile)
        return result

    def _score_line(self, tile: _Tile, scores: FloatRows, first: Index) -> Int:
        size: Index = len(tile.tokens)
        layer: Index
        gap: Index
        head: Index
        start: Index = 0
        while start < size:
            end: Index = min(start + TILE, size)
            # Rows within `reach` of a seam come out wrong, so the tile is that much wider than its answers.
            tile.low, tile.high = max(start - self.reach, 0), min(end + self.reach, size + 1)
            self._find_pairs(tile)
            self._embed_characters(tile)
            self._embed_words(tile)
            for layer in range(len(self.dilations)):
                self._convolve(tile, layer)
            self._output(tile)
            for gap in range(start, end):
                for head in range(len(self.output_biases)):
                    scores[head, first + gap] = tile.sums[gap - tile.low, head] + self.output_biases[head]
            start = end
        return 0

    def _row(self, tile: _Tile, gap: Index) -> Numbers:
        return cython.address(tile.hidden[gap - tile.low + self.reach, 0])

    def _find_pairs(self, tile: _Tile) -> Int:
        gap: Index
        line: Index
        for gap in range(tile.low, tile.high):
            self.pairs.expect(tile.token(gap - 1), tile.token(gap))
            for line in range(4):  # A token's two rows fill four cache lines.
                prefetch(cython.address(self.characters[tile.token(gap), 0, 0]) + line * WIDTH // 2)
        for gap in range(tile.low, tile.high):
            pair: Int = self.pairs.get(tile.token(gap - 1), tile.token(gap))
            tile.pairs[gap - tile.low] = pair
            prefetch(cython.address(self.pair_scales[pair]))
            prefetch(cython.address(self.pair_vectors[pair, 0]))
            prefetch(cython.address(self.pair_vectors[pair, len(self.from_pairs) - 1]))
        return 0

    def _embed_characters(self, tile: _Tile) -> Int:
        """Starts each gap's row from its two tokens, and from their pair."""
        depth: Index = len(self.from_pairs)
        gap: Index
        column: Index
        for gap in range(tile.low, tile.high):
            row: Numbers = self._row(tile, gap)
            of_left: Numbers = cython.address(self.characters[tile.token(gap - 1), 0, 0])
            of_right: Numbers = cython.address(self.characters[tile.token(gap), 1, 0])
            for column in range(WIDTH):
                row[column] = of_left[column] + of_right[column]

            pair: Int = tile.pairs[gap - tile.low]
            scale: Float = self.pair_scales[pair]
            stored = cython.address(self.pair_vectors[pair, 0])
            vector: Numbers = cython.address(tile.pair_vectors[gap - tile.low, 0])
            for column in range(depth):
                vector[column] = scale * stored[column]

        vectors: Numbers = cython.address(tile.pair_vectors[0, 0])
        matrix: Numbers = cython.address(self.from_pairs[0, 0])
        multiply(self._row(tile, tile.low), vectors, depth, matrix, tile.whole_blocks())
        for gap in range(tile.high, tile.high + BLOCK + self.reach):
            row = self._row(tile, gap)
            for column in range(WIDTH):
                row[column] = 0
        return 0

    def _embed_words(self, tile: _Tile) -> Int:
        """All positions descend the trie together, a level at a time, so that their lookups wait together."""
        first: Index = max(tile.low - LONGEST_WORD, 0)
        count: Index = tile.high - first
        at: Index
        length: Index
        for at in range(count):
            tile.descents[at, START], tile.descents[at, NODE] = first + at, 0
        for length in range(1, LONGEST_WORD + 1):
            count = self._descend(tile, count, length)
            for at in range(count):
                start: Index = tile.descents[at, START]
                kinds: Int = self.words.value(tile.descents[at, NODE])
                self.words.expect(tile.descents[at, NODE], tile.token(start + length))
                if kinds and length > 1:
                    self._embed_word(tile, start, start + length, self.kind_sets[kinds])
        return 0

    def _descend(self, tile: _Tile, count: Index, length: Index) -> Index:
        """Takes each descent to this length. Returns how many go on, which it moves to the front."""
        kept: Index = 0
        at: Index
        for at in range(count):
            start: Index = tile.descents[at, START]
            node: Int = self.words.child(tile.descents[at, NODE], tile.token(start + length - 1))
            tile.descents[kept, START], tile.descents[kept, NODE] = start, node
            kept += node != 0
        return kept

    def _embed_word(self, tile: _Tile, start: Index, end: Index, kind_set: Int) -> Int:
        length: Index = min(end - start - 2, LENGTHS - 1)
        gap: Index
        for gap in range(max(start, tile.low), min(end + 1, tile.high)):
            place: Index = STARTS if gap == start else ENDS if gap == end else SPANS
            _add(self._row(tile, gap), cython.address(self.matches[kind_set, place * LENGTHS + length, 0]))
        return 0

    def _convolve(self, tile: _Tile, layer: Index) -> Int:
        """A residual layer: three taps, a bias and a ReLU."""
        count: Index = tile.whole_blocks()
        sums: Numbers = cython.address(tile.sums[0, 0])
        bias: Numbers = cython.address(self.biases[layer, 0])
        at: Index
        column: Index
        tap: Index
        for at in range(count):
            for column in range(WIDTH):
                sums[at * WIDTH + column] = bias[column]
        for tap in range(3):
            rows: Numbers = self._row(tile, tile.low + (tap - 1) * self.dilations[layer])
            multiply(sums, rows, WIDTH, cython.address(self.convolutions[3 * layer + tap, 0, 0]), count)
        rows = self._row(tile, tile.low)
        zero: Float = 0
        for at in range((tile.high - tile.low) * WIDTH):
            rows[at] += max(sums[at], zero)
        return 0

    def _output(self, tile: _Tile) -> Int:
        sums: Numbers = cython.address(tile.sums[0, 0])
        at: Index
        for at in range(tile.whole_blocks() * WIDTH):
            sums[at] = 0
        matrix: Numbers = cython.address(self.outputs[0, 0])
        multiply(sums, self._row(tile, tile.low), WIDTH, matrix, tile.whole_blocks())
        return 0
