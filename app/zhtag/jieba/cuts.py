"""jieba's three modes as tasks, each for one text at a time. None runs an entities head."""

import re
from dataclasses import dataclass

import numpy as np

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules.dictionary import nested_matches
from zhtag.tasks.pos import parts_of_speech, pos_head
from zhtag.tasks.reading import Reading, dictionary_heads
from zhtag.tasks.results import Segmentation
from zhtag.tasks.search_parts import listed_words, union
from zhtag.tasks.slices import slices
from zhtag.tasks.spans import Ranges
from zhtag.tasks.task import DictionaryTask
from zhtag.text.marks import IS_LETTER

# jieba gives each of these marks alone, and each character that is no word's.
_MARKS = re.compile(r"""[!"'(),:;?\[\]–-…、-〃〈-】！（），：；？～]{2,}""")
_LATIN_BESIDE_HAN = re.compile(r"[A-Za-z](?:\d*[一-鿿]|(?<=[一-鿿].))")
_GAP_TOKEN = re.compile(r"\r\n|.", re.DOTALL)

Token = tuple[str, int, int]


@dataclass(frozen=True, kw_only=True)
class Precise(DictionaryTask[Segmentation]):
    """The coarse words, which keep a person's name whole."""

    pos: bool = False

    def heads(self, model: Model) -> list[str]:
        if not model.word_heads:
            raise InputError("zhtag.jieba needs a model with a words head")
        heads = [_coarsest_head(model), model.finest_head, *dictionary_heads(self, model)]
        return [*heads, pos_head(model)] if self.pos else heads

    def answer(self, model: Model, job: Job) -> list[Segmentation]:
        reading = Reading(self, model, job)
        found = self.words(reading)
        [(words, spans)] = slices(job.document, found, "codepoint")
        return [Segmentation(words, spans, parts_of_speech(reading, found) if self.pos else None)]

    def words(self, reading: Reading) -> Ranges:
        starts, ends = coarse = reading.words(_coarsest_head(reading.model))
        if not _LATIN_BESIDE_HAN.search(reading.document.text):
            return coarse
        # jieba keeps 华为 and Mate60 apart, so a word that has letters gives way to its fine words.
        is_edge = np.zeros(len(reading.edges), np.bool_)
        is_edge[reading.words(reading.model.finest_head)[0]] = True
        has_letters = np.logical_or.reduceat(IS_LETTER.take(reading.document.shapes), starts)
        is_edge[:-1] &= has_letters.repeat(ends - starts)
        is_edge[starts] = is_edge[-1] = True
        bounds = is_edge.nonzero()[0]
        return bounds[:-1], bounds[1:]


class ForSearch(Precise):
    """Before each word, the words inside it: the shorter first."""

    def words(self, reading: Reading) -> Ranges:
        whole = super().words(reading)
        starts, ends = _known_words(reading)
        longer = ends - starts > 1
        starts, ends = union([whole, (starts[longer], ends[longer])])
        around = whole[0].searchsorted(starts, "right") - 1
        order = np.lexsort((starts, ends - starts, around))
        order = order[(ends <= whole[1][around])[order]]
        return starts[order], ends[order]


class Full(Precise):
    """The fine words, and every other known word."""

    def words(self, reading: Reading) -> Ranges:
        return _known_words(reading)


def _coarsest_head(model: Model) -> str:
    return "coarse" if "coarse" in model.word_heads else model.finest_head


def _known_words(reading: Reading) -> Ranges:
    found = [reading.words(reading.model.finest_head), listed_words(reading)]
    if reading.dictionaries:
        found.append(
            nested_matches(
                reading.dictionaries, reading.document, reading.possible_edges, reading.ends_needed
            )
        )
    return union(found)


def are_tokens(text: str, words: list[str]) -> bool:
    """Whether a precise cut is already as jieba would give it, as most are."""
    return len("".join(words)) == len(text) and not _MARKS.search(text)


def tokens(text: str, cut: Segmentation) -> list[Token]:
    """The words, with whitespace between them, and with each punctuation mark alone."""
    found: list[Token] = []
    reached = 0
    for word, (start, end) in zip(cut.words, cut.spans, strict=True):
        if start > reached:
            found += _one_by_one(text, reached, start)
        if word.isalnum() or not _MARKS.fullmatch(word):
            found.append((word, start, end))
        elif end > reached:
            found += _one_by_one(text, start, end)
        if end > reached:
            reached = end
    return found + _one_by_one(text, reached, len(text))


def _one_by_one(text: str, start: int, end: int) -> list[Token]:
    return [(each[0], *each.span()) for each in _GAP_TOKEN.finditer(text, start, end)]
