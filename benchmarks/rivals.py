"""zhtag's models, jieba, rjieba and LAC behind one interface."""

import json
import logging
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

import jieba
import jieba.posseg
import rjieba

from bench import timed
from turns import Timer
from zhtag import Tagger
from zhtag_export.corpora.sentence import Span

_SINGLY = "a sentence a call"
_LIST = 256  # Sentences.
_JIEBA_TYPES = {"nr": "PER", "nrt": "PER", "nrfg": "PER", "ns": "LOC", "nt": "ORG"}
# LAC writes the names that it is less sure of in lower case.
_LAC_TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG", "nr": "PER", "ns": "LOC", "nt": "ORG"}


class Rival(Protocol):
    def timers(self, entities: bool) -> dict[str, Timer]:
        """For each way to call it, to cut words or to find entities."""

    def words(self, texts: Sequence[str]) -> list[list[Span]]: ...

    def entities(self, texts: Sequence[str]) -> list[list[Span]]: ...


def _lists(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[at : at + _LIST] for at in range(0, len(texts), _LIST)]


def _spans(words: Sequence[str]) -> list[Span]:
    bounds = pairwise(accumulate(map(len, words), initial=0))
    return [Span(*each) for each, word in zip(bounds, words, strict=True) if word.strip()]


def _named(tagged: Iterable[Iterable[str]], types: Mapping[str, str]) -> list[Span]:
    found, start = [], 0
    for word, tag in tagged:
        if tag in types:
            found.append(Span(start, start + len(word), types[tag]))
        start += len(word)
    return found


class Zhtag:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def timers(self, entities: bool) -> dict[str, Timer]:
        call = self._tagger.ner if entities else self._tagger.segment
        field = attrgetter("entities" if entities else "words")
        return {
            _SINGLY: lambda texts: timed(lambda: [field(call(text)) for text in texts]),
            "in lists": lambda texts: timed(lambda: [list(map(field, call(each))) for each in _lists(texts)]),
        }

    def words(self, texts: Sequence[str]) -> list[list[Span]]:
        return [[Span(*span) for span in each.spans] for each in self._tagger.segment(texts)]

    def entities(self, texts: Sequence[str]) -> list[list[Span]]:
        found = self._tagger.ner(texts)
        return [[Span(each.start, each.end, each.label) for each in result.entities] for result in found]


class Jieba:
    def __init__(self) -> None:
        jieba.setLogLevel(logging.WARNING)

    def timers(self, entities: bool) -> dict[str, Timer]:
        cut = jieba.posseg.lcut if entities else jieba.lcut
        return {_SINGLY: lambda texts: timed(lambda: [cut(text) for text in texts])}

    def words(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_spans(jieba.lcut(text)) for text in texts]

    def entities(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_named(jieba.posseg.cut(text), _JIEBA_TYPES) for text in texts]


class Rjieba:
    def timers(self, entities: bool) -> dict[str, Timer]:
        cut = rjieba.tag if entities else rjieba.cut
        return {_SINGLY: lambda texts: timed(lambda: [cut(text) for text in texts])}

    def words(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_spans(rjieba.cut(text)) for text in texts]

    def entities(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_named(rjieba.tag(text), _JIEBA_TYPES) for text in texts]


class Lac:
    def __init__(self, python: Path) -> None:
        command = [python, Path(__file__).with_name("lac_worker.py")]
        self._worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def _run(self, mode: str, texts: Sequence[str]) -> Any:
        assert self._worker.stdin and self._worker.stdout
        print(json.dumps({"mode": mode, "texts": texts}), file=self._worker.stdin, flush=True)
        return json.loads(self._worker.stdout.readline() or sys.exit("LAC has stopped"))

    def timers(self, entities: bool) -> dict[str, Timer]:
        return {"in lists": lambda texts: float(self._run("lac" if entities else "seg", texts)["seconds"])}

    def words(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_spans(words) for words in self._run("seg", texts)["results"]]

    def entities(self, texts: Sequence[str]) -> list[list[Span]]:
        return [_named(zip(*each, strict=True), _LAC_TYPES) for each in self._run("lac", texts)["results"]]
