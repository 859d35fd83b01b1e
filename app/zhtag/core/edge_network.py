"""The edge network: a score for each gap between two tokens, from sums of table rows and convolutions.

Gap 0 of a line lies before its first token, and its last gap after its last token.
"""

from collections.abc import Mapping
from typing import Any

import cython
import numpy as np
from cython.cimports.zhtag.core.edge_network import BLOCK, WIDTH, Block
from cython.cimports.zhtag.core.tries import END, START, VALUE, Trie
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
    Quantised,
    prefetch,
)
from cython.cimports.zhtag.core.units import Document
from numpy.typing import NDArray

TILE = cython.declare(Index, 128)  # Gaps that are scored at a time, so that their rows stay in the cache.
STARTS = cython.declare(Index, 0)  # Where a listed word lies, seen from a gap.
SPANS = cython.declare(Index, 1)
ENDS = cython.declare(Index, 2)
CACHE_LINE = cython.declare(Index, 64)  # Bytes.


# The loops over rows take bare pointers, or they would not vectorise. A `count` is a multiple of BLOCK.


def _multiply_block(block: Numbers, rows: Numbers, depth: Index, matrix: Numbers) -> None:
    """Adds `rows` [BLOCK, depth] times `matrix` [depth, WIDTH] to `block`. This is the one costly loop."""
    row: Index
    inner: Index
    column: Index
    for inner in range(depth):
        for row in range(BLOCK):
            factor: Float = rows[row * depth + inner]
            for column in range(WIDTH):
                block[row * WIDTH + column] += factor * matrix[inner * WIDTH + column]


def _multiply(sums: Numbers, rows: Numbers, depth: Index, matrix: Numbers, count: Index) -> None:
    """Adds `rows` [count, depth] times `matrix` [depth, WIDTH] to `sums`."""
    block = cython.declare(Block)
    at: Index
    for _ in range(count // BLOCK):
        for at in range(BLOCK * WIDTH):
            block[at] = sums[at]
        _multiply_block(block, rows, depth, matrix)
        for at in range(BLOCK * WIDTH):
            sums[at] = block[at]
        sums += BLOCK * WIDTH
        rows += BLOCK * depth


def _convolve(
    results: Numbers, rows: Numbers, dilation: Index, taps: Numbers, bias: Numbers, count: Index
) -> None:
    """A residual layer: a bias, three taps and a ReLU."""
    block = cython.declare(Block)
    zero: Float = 0
    row: Index
    at: Index
    tap: Index
    for _ in range(count // BLOCK):
        for row in range(BLOCK):
            for at in range(WIDTH):
                block[row * WIDTH + at] = bias[at]
        for tap in range(3):
            _multiply_block(block, rows + (tap - 1) * dilation * WIDTH, WIDTH, taps + tap * WIDTH * WIDTH)
        for at in range(BLOCK * WIDTH):
            results[at] = rows[at] + max(block[at], zero)
        results += BLOCK * WIDTH
        rows += BLOCK * WIDTH


def _add(sums: Numbers, one: Numbers, other: Numbers) -> None:
    column: Index
    for column in range(WIDTH):
        sums[column] = one[column] + other[column]


def _expand(vector: Numbers, stored: Quantised, scale: Float, depth: Index) -> None:
    column: Index
    for column in range(depth):
        vector[column] = scale * stored[column]


def _aligned(numbers: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line. Reading a vector across two takes twice as long."""
    room = np.empty(numbers.nbytes + CACHE_LINE, np.uint8)
    skipped = -room.__array_interface__["data"][0] % CACHE_LINE
    copy = np.ndarray(numbers.shape, numbers.dtype, room, skipped)
    copy[...] = numbers
    return copy


@cython.final
@cython.cclass
class _Tile:
    """The gaps `low:high` of a line, and room for all that is worked out about them."""

    def __init__(self, gaps: Index, margin: Index, pair_width: Index) -> None:
        self.low = self.high = self.word_count = 0
        self.margin = margin
        rows = gaps + BLOCK
        self.tokens = np.zeros(rows + 2 * LONGEST_WORD, np.int32)
        self.pairs = np.zeros(rows, np.int32)
        self.descents = np.zeros((rows + LONGEST_WORD, 3), np.int32)
        self.words = np.zeros((len(self.descents) * LONGEST_WORD, 3), np.int32)
        self.hidden = _aligned(np.zeros((2, rows + 2 * margin, WIDTH), np.float32))
        self.pair_vectors = _aligned(np.zeros((rows, pair_width), np.float32))

    def move_to(self, line: Ids, low: Index, high: Index) -> Int:
        """Takes the tokens around these gaps, as far as a word may reach."""
        self.low, self.high = low, high
        at: Index
        for at in range(low - LONGEST_WORD, high + LONGEST_WORD):
            self.tokens[self.place(at)] = CLS if at < 0 else line[at] if at < len(line) else SEP
        return 0

    def place(self, at: Index) -> Index:
        """Where a token of the line is in `tokens`."""
        return at - self.low + LONGEST_WORD

    def row(self, layer: Index, gap: Index) -> Numbers:
        """What goes into that layer."""
        return cython.address(self.hidden[layer % 2, gap - self.low + self.margin, 0])

    def clear(self, layer: Index, first: Index, last: Index) -> Int:
        gap: Index
        column: Index
        for gap in range(first, last):
            row: Numbers = self.row(layer, gap)
            for column in range(WIDTH):
                row[column] = 0
        return 0

    def whole_blocks(self) -> Index:
        """Its number of gaps, rounded up."""
        return (self.high - self.low + BLOCK - 1) // BLOCK * BLOCK


@cython.final
@cython.cclass
class EdgeNetwork:
    def __init__(self, pairs: Trie, words: Trie, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.pairs, self.words = pairs, words
        self._prepare(np.array([CLS, SEP], np.int32))
        self.pair_vectors, self.pair_scales = arrays["pair_vectors"], arrays["pair_scales"]
        self.from_pairs, self.characters = _aligned(arrays["from_pairs"]), _aligned(arrays["characters"])
        self.kind_sets, self.matches = arrays["kind_sets"], _aligned(arrays["matches"])
        self.dilations, self.convolutions = arrays["dilations"], _aligned(arrays["convolutions"])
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
        self.outputs = _aligned(np.pad(arrays["outputs"].T, ((0, 0), (0, WIDTH - len(arrays["outputs"])))))

    def scores(self, document: Document) -> NDArray[Any]:
        """For each head, the logit of the gap before each token. Each line is read on its own."""
        result = np.zeros((len(self.output_biases), document.token_count), np.float32)
        scores: FloatRows = result
        self._prepare(document._tokens[: document.token_count])
        if not self.spare_tiles:
            self.spare_tiles.append(_Tile(TILE + 2 * self.reach, self.reach, len(self.from_pairs)))
        tile: _Tile = self.spare_tiles.pop()
        unit: Index = 0
        with cython.nogil:
            while unit < document.size:
                first: Index = document._slots[unit]
                unit = document.line_end(unit)
                self._score_line(tile, document._tokens[first : document._slots[unit - 1] + 1], scores, first)
        self.spare_tiles.append(tile)
        return result

    def _prepare(self, tokens: Ids) -> Int:
        self.pairs.prepare(tokens)
        return self.words.prepare(tokens)

    def _score_line(self, tile: _Tile, line: Ids, scores: FloatRows, first: Index) -> Int:
        gap: Index
        head: Index
        start: Index = 0
        while start < len(line):
            end: Index = min(start + TILE, len(line))
            # Rows within `reach` of a seam come out wrong, so the tile is that much wider than its answers.
            tile.move_to(line, max(start - self.reach, 0), min(end + self.reach, len(line) + 1))
            self._find_pairs(tile)
            self._find_words(tile)
            self._embed_characters(tile)
            self._embed_words(tile)
            self._run_layers(tile)
            for gap in range(start, end):
                outputs: Numbers = tile.row(len(self.dilations) + 1, gap)
                for head in range(len(self.output_biases)):
                    scores[head, first + gap] = outputs[head] + self.output_biases[head]
            start = end
        return 0

    def _find_pairs(self, tile: _Tile) -> Int:
        """Also starts to load the rows of the pairs and the characters, which come while words are found."""
        self.pairs.pair_values(tile.tokens, tile.place(tile.low - 1), tile.place(tile.high - 1), tile.pairs)
        gap: Index
        line: Index
        for gap in range(tile.low, tile.high):
            pair: Int = tile.pairs[gap - tile.low]
            prefetch(cython.address(self.pair_scales[pair]))
            prefetch(cython.address(self.pair_vectors[pair, 0]))
            prefetch(cython.address(self.pair_vectors[pair, len(self.from_pairs) - 1]))
            rows: Numbers = cython.address(self.characters[tile.tokens[tile.place(gap)], 0, 0])
            for line in range(4):  # A token's two rows fill four cache lines.
                prefetch(rows + line * WIDTH // 2)
        return 0

    def _find_words(self, tile: _Tile) -> Int:
        first: Index = tile.place(max(tile.low - LONGEST_WORD, 0))
        last: Index = tile.place(tile.high)
        tile.word_count = self.words.find_all(
            tile.tokens, first, last, LONGEST_WORD, tile.descents, tile.words
        )
        return 0

    def _embed_characters(self, tile: _Tile) -> Int:
        """Starts each gap's row from its two tokens, and from their pair."""
        depth: Index = len(self.from_pairs)
        gap: Index
        for gap in range(tile.low, tile.high):
            of_left: Numbers = cython.address(self.characters[tile.tokens[tile.place(gap - 1)], 0, 0])
            of_right: Numbers = cython.address(self.characters[tile.tokens[tile.place(gap)], 1, 0])
            _add(tile.row(0, gap), of_left, of_right)

            pair: Int = tile.pairs[gap - tile.low]
            vector: Numbers = cython.address(tile.pair_vectors[gap - tile.low, 0])
            _expand(vector, cython.address(self.pair_vectors[pair, 0]), self.pair_scales[pair], depth)

        vectors: Numbers = cython.address(tile.pair_vectors[0, 0])
        matrix: Numbers = cython.address(self.from_pairs[0, 0])
        _multiply(tile.row(0, tile.low), vectors, depth, matrix, tile.whole_blocks())
        return 0

    def _embed_words(self, tile: _Tile) -> Int:
        word: Index
        gap: Index
        for word in range(tile.word_count):
            start: Index = tile.words[word, START] - tile.place(0)
            end: Index = tile.words[word, END] - tile.place(0)
            kind_set: Int = self.kind_sets[tile.words[word, VALUE]]
            length: Index = min(end - start - 2, LENGTHS - 1)
            for gap in range(max(start, tile.low), min(end + 1, tile.high)):
                place: Index = STARTS if gap == start else ENDS if gap == end else SPANS
                row: Numbers = tile.row(0, gap)
                _add(row, row, cython.address(self.matches[kind_set, place * LENGTHS + length, 0]))
        return 0

    def _run_layers(self, tile: _Tile) -> Int:
        """The convolutions, and then the outputs as one more layer."""
        layers: Index = len(self.dilations)
        count: Index = tile.whole_blocks()
        layer: Index
        for layer in range(layers):
            dilation: Index = self.dilations[layer]
            taps: Numbers = cython.address(self.convolutions[3 * layer, 0, 0])
            bias: Numbers = cython.address(self.biases[layer, 0])
            tile.clear(layer, tile.high, tile.low + count + dilation)
            _convolve(tile.row(layer + 1, tile.low), tile.row(layer, tile.low), dilation, taps, bias, count)
        tile.clear(layers + 1, tile.low, tile.low + count)
        matrix: Numbers = cython.address(self.outputs[0, 0])
        _multiply(tile.row(layers + 1, tile.low), tile.row(layers, tile.low), WIDTH, matrix, count)
        return 0
