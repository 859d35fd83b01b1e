"""jieba's `analyse`: keywords by TF-IDF and by TextRank."""

from collections import Counter
from collections.abc import Iterable, Mapping
from operator import itemgetter
from pathlib import Path
from statistics import median_high
from typing import Any, NoReturn

import numpy as np

from zhtag.errors import FileError
from zhtag.jieba import posseg
from zhtag.jieba.posseg import pair
from zhtag.jieba.tokenizer import FilePath, Text, dt
from zhtag.jieba.unsupported import Unsupported
from zhtag.tasks.keywords.weights import is_function_word, weight
from zhtag.text.files import read_lines
from zhtag.text.folding import terms

_ASKED_FOR_WEIGHT = 1.0  # Of a number or a function word whose tag is among `allowPOS`.
_DAMPING, _ROUNDS = 0.85, 30


def _ranked(scores: Mapping[Any, float], top: int | None, with_weight: bool) -> list[Any]:
    best = sorted(scores.items(), key=itemgetter(1), reverse=True)[: top or None]
    return best if with_weight else [key for key, _ in best]


class KeywordExtractor:
    def __init__(self) -> None:
        self.tokenizer, self.postokenizer = dt, posseg.dt
        self.stop_words: set[str] = set()

    def set_stop_words(self, stop_words_path: FilePath) -> None:
        """Adds those of a UTF-8 file, one a line."""
        self.stop_words.update(line.strip().lower() for line in read_lines(Path(stop_words_path)))

    def _allowed(self, words: Iterable[str]) -> list[str]:
        longer = [word for word in words if len(word) > 1 and not word.isspace()]
        return [word for word in longer if word.lower() not in self.stop_words] if self.stop_words else longer


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: FilePath | None = None) -> None:
        super().__init__()
        self._own_weights: dict[str, float] = {}
        self._median = 0.0
        if idf_path:
            self.set_idf_path(idf_path)

    def set_idf_path(self, idf_path: FilePath) -> None:
        """Takes the weights from a UTF-8 file of `word weight` lines. Other words get their median."""
        weights = {}
        for number, line in enumerate(read_lines(Path(idf_path)), 1):
            try:
                if line.strip():
                    word, value = line.rsplit(maxsplit=1)
                    weights[word] = float(value)
            except ValueError:
                raise FileError(f"{idf_path}:{number}: not a word and its weight") from None
        if not weights:
            raise FileError(f"{idf_path}: the file is empty")
        self._own_weights, self._median = weights, median_high(weights.values())

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """A word's score is its weight, times its share of the words that count."""
        if not (flags := frozenset(allowPOS)):
            counts = Counter(self.tokenizer.lcut(sentence))
            return _ranked(self._scores(counts, {}), topK, withWeight)
        pairs = [each for each in self.postokenizer.lcut(sentence) if each.flag in flags]
        flag_of = {each.word: each.flag for each in reversed(pairs)}
        scores = self._scores(Counter(each.word for each in pairs), flag_of)
        if withFlag:
            return _ranked({pair(word, flag_of[word]): scores[word] for word in scores}, topK, withWeight)
        return _ranked(scores, topK, withWeight)

    def _scores(self, counts: Counter[str], flag_of: Mapping[str, str]) -> dict[str, float]:
        words = self._allowed(counts)
        weights = dict(zip(words, map(weight, terms(words)), strict=True))
        for word, flag in flag_of.items():
            if weights.get(word) == 0 and is_function_word(word, flag):
                weights[word] = _ASKED_FOR_WEIGHT
        if self._own_weights:
            weights = {word: self._own_weights.get(word, weights[word] and self._median) for word in words}
        weighted = [(word, counts[word], each) for word, each in weights.items() if each]
        total = sum([count for _, count, _ in weighted])
        return {word: count * each / total for word, count, each in weighted}


class TextRank(KeywordExtractor):
    span = 5  # Two words are neighbours if they lie within this many tokens.

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """A word's score is its PageRank among its neighbours, over that of the best word."""
        flags = frozenset(allowPOS)
        pairs = self.postokenizer.lcut(sentence)
        allowed = set(self._allowed(each.word for each in pairs))
        places = {
            place: each if withFlag else each.word
            for place, each in enumerate(pairs)
            if each.flag in flags and each.word in allowed
        }
        numbers: dict[str | pair, int] = {}
        links = [
            (numbers.setdefault(word, len(numbers)), numbers.setdefault(places[near], len(numbers)))
            for place, word in places.items()
            for near in range(place + 1, place + self.span)
            if near in places
        ]
        return _ranked(dict(zip(numbers, _page_ranks(links), strict=True)), topK, withWeight)

    extract_tags = textrank


def _page_ranks(links: list[tuple[int, int]]) -> list[float]:
    """Of the nodes from 0 on, each of which has a link. Links go both ways."""
    if not links:
        return []
    pairs = np.array(links)
    sources, targets = pairs.ravel(), pairs[:, ::-1].ravel()
    degrees = np.bincount(sources)
    ranks = np.ones(len(degrees))
    for _ in range(_ROUNDS):
        ranks = 1 - _DAMPING + _DAMPING * np.bincount(targets, (ranks / degrees)[sources])
    scaled: list[float] = (ranks / ranks.max()).tolist()
    return scaled


default_tfidf, default_textrank = TFIDF(), TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path, textrank = default_tfidf.set_idf_path, default_textrank.textrank


def set_stop_words(stop_words_path: FilePath) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> NoReturn:
    raise Unsupported(f"jieba.analyse.{name}")
