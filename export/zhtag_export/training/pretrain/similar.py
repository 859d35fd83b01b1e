"""Similar words of the same length, for MacBERT's masking."""

from collections import defaultdict

import numpy as np

from zhtag.text.arrays import Floats, Ids, code_points
from zhtag.text.document import BLANK
from zhtag_export.training.pretrain.masking import Word
from zhtag_export.training.pretrain.word_vectors import WordVectors

_CHOICES = 5


class SimilarWords:
    def __init__(self, vectors: WordVectors, character_ids: Ids) -> None:
        by_length: dict[int, dict[Word, int]] = defaultdict(dict)
        for row, text in enumerate(vectors.words):
            word = tuple(character_ids.take(code_points(text)).tolist())
            if min(word, default=0) > BLANK:
                by_length[len(word)].setdefault(word, row)
        unit = vectors.rows / np.linalg.norm(vectors.rows, axis=1, keepdims=True).clip(1e-9)
        self._groups: dict[int, tuple[list[Word], Floats]] = {
            length: (list(rows), unit[list(rows.values())]) for length, rows in by_length.items()
        }
        self._places = {word: place for words, _ in self._groups.values() for place, word in enumerate(words)}
        self._found: dict[Word, list[Word]] = {}

    def __call__(self, word: Word) -> list[Word]:
        """Up to five of the nearest words that point the same way; none for an unknown word."""
        if word in self._places and word not in self._found:
            words, unit = self._groups[len(word)]
            closeness = unit @ unit[self._places[word]]
            closeness[self._places[word]] = -1
            self._found[word] = [words[at] for at in (-closeness).argsort()[:_CHOICES] if closeness[at] > 0]
        return self._found.get(word, [])
