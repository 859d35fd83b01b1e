"""Labelling plain text with a slow model, for a quick one to learn from where it is unsure."""

import json
import math
import random
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.results import Entity
from zhtag.text.arrays import softmax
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


def filled_spans(sentence: Sentence, entities: Sequence[Entity], types: Collection[str]) -> list[Span]:
    """The sentence's own entities, and the teacher's around them. `types` are those that the teacher has."""
    taught = teaching_spans(sentence.text, entities)
    found = {(start, end): label for start, end, label in taught}
    # The teacher names the type of an entity whose own is too vague, such as FewFC's `party`.
    own = [
        Span(start, end, label if label in types else found.get((start, end), DOUBTFUL))
        for start, end, label in sentence.entities or ()
    ]
    taken = {at for start, end, _ in own for at in range(start, end)}
    spans = list(own)
    for start, end, label in taught:
        free = bytes(at not in taken for at in range(start, end))
        for run in re.finditer(b"\x01+", free):
            spans.append(Span(start + run.start(), start + run.end(), label if all(free) else DOUBTFUL))
    return sorted(spans)


def _record(text: str, spans: Sequence[Span]) -> str:
    return json.dumps({"text": text, "label": spans}, ensure_ascii=False) + "\n"


def rounds(
    teacher: Tagger, student: Tagger, task: str, sentences: Sequence[str], share: float, done: set[str]
) -> Iterator[list[str]]:
    """Lines of JSON for that `share` of the sentences, a few at a time, but for those that are `done`."""
    size = math.ceil(_ROUND / share)
    for low in range(0, len(sentences), size):
        pool = sentences[low : low + size]
        if wanted := max(math.ceil(share * len(pool)) - sum(text in done for text in pool), 0):
            chosen = most_unsure(student, task, [text for text in pool if text not in done], wanted)
            answers = zip(chosen, teacher.ner(chosen, schema=task), strict=True)
            yield [_record(text, teaching_spans(text, found.entities)) for text, found in answers]


def filling_rounds(
    teacher: Tagger, task: str, sentences: Sequence[Sentence], done: set[str]
) -> Iterator[list[str]]:
    """As `rounds`, for all of some sentences that have a part of their entities marked."""
    types = teacher.manifest.heads[task].types
    left = list({each.text: each for each in sentences if each.text not in done}.values())
    random.Random(0).shuffle(left)  # A run that is cut short has then seen some of every file.
    for low in range(0, len(left), _ROUND):
        chosen = left[low : low + _ROUND]
        answers = zip(chosen, teacher.ner([each.text for each in chosen], schema=task), strict=True)
        yield [_record(each.text, filled_spans(each, found.entities, types)) for each, found in answers]
