"""Labelling plain text with a slow model, for a quick one to learn from where it is unsure."""

import json
import math
import random
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.results import Entity, Recognition
from zhtag.text.decoding.probabilities import softmax
from zhtag_export.corpora.overlap import split_sentences
from zhtag_export.corpora.sentence import Sentence, Span

DOUBTFUL = "doubtful"  # The type of an entity that the teacher is unsure of.
_SURE = 0.7
_MARGIN = 2
_ROUND = 250  # Sentences labelled at once.
_SHORTEST, _LONGEST = 6, 200
_OVERHEAD = 10  # Characters added to each length, or fragments would always seem the most unsure.


def shuffled_sentences(passages: Iterable[str]) -> list[str]:
    """Each once, in an order that depends only on the text."""
    parts = (part.text.strip() for passage in passages for part in split_sentences(Sentence(passage, 0)))
    sentences = sorted({text for text in parts if _SHORTEST <= len(text) <= _LONGEST})
    random.Random(0).shuffle(sentences)
    return sentences


def most_unsure(student: Tagger, task: str, sentences: Sequence[str], count: int) -> list[str]:
    """By the entropy of each character's tag, which also shows a name that the student leaves out."""
    job = student.infer(sentences, Ner(schema=task))
    document = job.document
    chances = softmax(job.logits[task].take(document.slots, axis=0))
    entropy = -(chances * np.log(chances.clip(1e-12))).sum(axis=1)
    owners = np.searchsorted(document.origins, document.starts, "right") - 1
    doubt = np.bincount(owners, entropy, len(sentences)) / (np.diff(document.origins) + _OVERHEAD)
    return [sentences[index] for index in np.argsort(-doubt, kind="stable")[:count]]


def teaching_spans(text: str, entities: Sequence[Entity]) -> list[Span]:
    """A doubtful entity is often a name cut short, so the characters beside it are in doubt too."""
    sure = [Span(each.start, each.end, each.label) for each in entities if each.score >= _SURE]
    in_doubt = bytearray(len(text))
    for each in entities:
        if each.score < _SURE:
            for at in range(max(each.start - _MARGIN, 0), min(each.end + _MARGIN, len(text))):
                in_doubt[at] = text[at].isalnum() or (each.start <= at < each.end and not text[at].isspace())
    for start, end, _ in sure:
        in_doubt[start:end] = bytes(end - start)
    return sorted(sure + [Span(*run.span(), DOUBTFUL) for run in re.finditer(b"\x01+", in_doubt)])


def _record(text: str, found: Recognition) -> str:
    record = {"text": text, "label": teaching_spans(text, found.entities)}
    return json.dumps(record, ensure_ascii=False) + "\n"


def rounds(
    teacher: Tagger, student: Tagger, task: str, sentences: Sequence[str], share: float, done: set[str]
) -> Iterator[list[str]]:
    """Lines of JSON for that `share` of the sentences, a few at a time, but for those that are `done`."""
    size = math.ceil(_ROUND / share)
    for low in range(0, len(sentences), size):
        pool = sentences[low : low + size]
        if wanted := max(math.ceil(share * len(pool)) - sum(text in done for text in pool), 0):
            chosen = most_unsure(student, task, [text for text in pool if text not in done], wanted)
            yield list(map(_record, chosen, teacher.ner(chosen, schema=task)))
