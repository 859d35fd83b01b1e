"""A vector for each word: read from a word2vec file, or learned from the text."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse

from zhtag.errors import FileError
from zhtag.text.arrays import Floats
from zhtag.text.files import decompressed, file_errors
from zhtag_export.training.factoring import vectors_from_counts

_MOST_WORDS = 200_000
_FEWEST = 3  # Occurrences of a word.
_WIDTH = 100
_PLACES = (-2, -1, 1, 2)  # Of a word's context.
_WIDEST = 10_000  # Of a file's vectors. Its header is not trusted with more memory than that.
_LONGEST_LINE = 30 * _WIDEST


class WordVectors(NamedTuple):
    words: list[str]
    rows: Floats


def learn_vectors(sentences: Sequence[Sequence[str]], seed: int) -> WordVectors:
    """Words that have the same neighbours at the same places come out alike."""
    counts = Counter(word for sentence in sentences for word in sentence)
    words = [word for word, count in counts.most_common(_MOST_WORDS) if count >= _FEWEST]
    if not words:
        return WordVectors([], np.zeros((0, _WIDTH), np.float32))
    numbers = {word: number for number, word in enumerate(words, 1)}  # 0 is a rare word, or a gap.
    gap = [""] * max(_PLACES)
    text = np.array([numbers.get(word, 0) for sentence in sentences for word in (*sentence, *gap)])
    size, ones = len(words) + 1, np.ones(len(text), np.float32)
    blocks = [sparse.csr_array((ones, (text, np.roll(text, place))), (size, size)) for place in _PLACES]
    contexts = sparse.hstack([block[1:, 1:] for block in blocks], "csr")
    # With as many directions as words, no two words would share one.
    width = min(_WIDTH, max(len(words) // 3, 1))
    return WordVectors(words, vectors_from_counts(contexts, width, seed))


def _text_entry(stream: IO[bytes], width: int) -> tuple[bytes, Floats]:
    word, *numbers = stream.readline(_LONGEST_LINE).rstrip().rsplit(b" ", width)
    return word, np.array(numbers, np.float32)


def _binary_entry(stream: IO[bytes], width: int) -> tuple[bytes, Floats]:
    word = bytearray()
    while (byte := stream.read(1)) not in (b" ", b"") and len(word) < _LONGEST_LINE:
        word += byte
    return bytes(word).lstrip(b"\n"), np.frombuffer(stream.read(4 * width), "<f4")


def _read_entries(stream: IO[bytes], binary: bool, encoding: str) -> WordVectors:
    header = stream.readline(100).decode("utf-8-sig", "replace").split()
    if len(header) != 2 or not all(each.isdecimal() for each in header):
        raise ValueError("its first line should hold the number of words and their width")
    count, width = map(int, header)
    if not 0 < width <= _WIDEST:
        raise ValueError(f"its width is {width}, and from 1 to {_WIDEST} is allowed")
    read_entry = _binary_entry if binary else _text_entry
    words, rows = [], []
    for number in range(1, min(count, _MOST_WORDS) + 1):
        word, row = read_entry(stream, width)
        if len(row) != width:
            raise ValueError(f"word {number} of {count} has {len(row)} numbers, not {width}")
        words.append(word.decode(encoding))
        rows.append(row)
    return WordVectors(words, np.array(rows, np.float32).reshape(-1, width))


def read_vectors(path: Path, encoding: str) -> WordVectors:
    """The first words of a file in word2vec's text format or, if its name has .bin, the binary one."""
    with file_errors(str(path)), path.open("rb") as stream:
        try:
            return _read_entries(decompressed(stream, path), ".bin" in path.suffixes, encoding)
        except ValueError as error:
            raise FileError(f"{path} is not word2vec's text or .bin format in {encoding}: {error}") from None
