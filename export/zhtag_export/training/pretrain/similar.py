"""Similar words of the same length, by word2vec, for MacBERT's masking."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from zhtag.errors import FileError
from zhtag.text.arrays import Floats, Ids, code_points
from zhtag.text.document import BLANK
from zhtag_export.training.pretrain.masking import Word

_MOST_WORDS = 200_000
_CHOICES = 5


def train_vectors(sentences: Sequence[Sequence[str]], seed: int) -> KeyedVectors:
    # One worker, so that a seed gives the same vectors.
    model = Word2Vec(vector_size=100, min_count=3, sg=1, workers=1, seed=seed, max_final_vocab=_MOST_WORDS)
    model.build_vocab(sentences)
    if len(model.wv):
        model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return model.wv


def read_vectors(path: Path, encoding: str) -> KeyedVectors:
    try:
        return KeyedVectors.load_word2vec_format(
            path, binary=".bin" in path.suffixes, encoding=encoding, limit=_MOST_WORDS
        )
    except (OSError, ValueError, EOFError) as error:
        raise FileError(f"{path} is not word2vec's text or .bin format in {encoding}: {error}") from None


class SimilarWords:
    def __init__(self, vectors: KeyedVectors, character_ids: Ids) -> None:
        by_length: dict[int, dict[Word, int]] = defaultdict(dict)
        for row, text in enumerate(vectors.index_to_key):
            word = tuple(character_ids.take(code_points(text)).tolist())
            if min(word, default=0) > BLANK:
                by_length[len(word)].setdefault(word, row)
        unit = vectors.vectors / np.maximum(np.linalg.norm(vectors.vectors, axis=1, keepdims=True), 1e-9)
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
