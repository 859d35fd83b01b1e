"""Scoring a model through the code that serves it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import Self

from zhtag.errors import InputError
from zhtag.model.manifest import HeadKind, Manifest
from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.results import Recognition, Redaction, Result
from zhtag.tasks.task import Task
from zhtag.tasks.words import Segment
from zhtag_export.corpora.sentence import Sentence, Span, with_labels

_CHUNK = 1000  # Sentences whose logits are held at once.


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def of(cls, right: int, predicted: int, gold: int) -> Self:
        def percent(part: int, whole: int) -> float:
            if whole:
                return 100 * part / whole
            return 100.0 if predicted == gold else 0.0  # With nothing to find and none found, all is right.

        return cls(
            percent(right, predicted), percent(right, gold), percent(2 * right, predicted + gold), gold
        )


@dataclass(frozen=True)
class Band:
    """The entities that score within ten points from `start`."""

    start: int
    count: int
    score: float
    precision: float


@dataclass(frozen=True)
class Comparison:
    sentence: Sentence
    gold: frozenset[Span]
    predicted: frozenset[Span]
    scores: Mapping[Span, float] = field(default_factory=dict, compare=False)  # Of predicted entities.

    @property
    def right(self) -> frozenset[Span]:
        return self.gold & self.predicted


def head_kind(manifest: Manifest, task: str) -> HeadKind:
    if task not in manifest.heads:
        raise InputError(f"the model has no head {task}; it has {', '.join(manifest.heads)}")
    return manifest.heads[task].kind


def comparison(sentence: Sentence, kind: HeadKind, result: Result) -> Comparison:
    gold = frozenset(sentence.spans(kind) or ())
    if isinstance(result, Recognition):
        scores = {Span(each.start, each.end, each.label): each.score for each in result.entities}
        return Comparison(sentence, gold, frozenset(scores), scores)
    assert not isinstance(result, Redaction)
    words = [Span(*span) for span in result.spans]
    return Comparison(
        sentence, gold, frozenset(words if result.pos is None else with_labels(words, result.pos))
    )


def compare(tagger: Tagger, task: str, sentences: Sequence[Sentence]) -> list[Comparison]:
    """A part of speech is right only on a right word."""
    kind = head_kind(tagger.manifest, task)
    asked: Task[Result] = Segment(granularity=task) if kind == "words" else Segment(pos=True)
    if kind == "entities":
        asked = Ner(schema=task)
    comparisons = []
    for start in range(0, len(sentences), _CHUNK):
        chunk = sentences[start : start + _CHUNK]
        for sentence, result in zip(chunk, tagger.run([each.text for each in chunk], asked), strict=True):
            comparisons.append(comparison(sentence, kind, result))
    return comparisons


def overall(comparisons: Sequence[Comparison]) -> Score:
    right = sum(len(each.right) for each in comparisons)
    predicted = sum(len(each.predicted) for each in comparisons)
    return Score.of(right, predicted, sum(len(each.gold) for each in comparisons))


def by_label(comparisons: Sequence[Comparison]) -> dict[str, Score]:
    right = Counter(span.label for each in comparisons for span in each.right)
    predicted = Counter(span.label for each in comparisons for span in each.predicted)
    gold = Counter(span.label for each in comparisons for span in each.gold)
    return {
        label: Score.of(right[label], predicted[label], gold[label])
        for label in sorted(gold | predicted)
        if label
    }


def sentence_mean(comparisons: Sequence[Comparison]) -> Score:
    scores = [overall([each]) for each in comparisons]
    precision, recall, f1 = (
        fmean(getattr(each, name) for each in scores) for name in ("precision", "recall", "f1")
    )
    return Score(precision, recall, f1, len(scores))


def unseen_recall(
    comparisons: Sequence[Comparison], vocabulary: Collection[str]
) -> tuple[float | None, float]:
    """Recall of the gold spans whose text is not in `vocabulary`, and their share, as SIGHAN defines them."""
    found = [
        span in each.predicted
        for each in comparisons
        for span in each.gold
        if each.sentence.text[span.start : span.end] not in vocabulary
    ]
    total = sum(len(each.gold) for each in comparisons)
    return 100 * fmean(found) if found else None, 100 * len(found) / max(total, 1)


def outcomes(comparisons: Sequence[Comparison]) -> list[tuple[float, bool]]:
    """Each predicted entity's score, and whether it is right."""
    return [(score, span in each.gold) for each in comparisons for span, score in each.scores.items()]


def calibration(comparisons: Sequence[Comparison]) -> tuple[float, list[Band]]:
    """The expected calibration error, and the bands of scores whose gaps it averages."""
    bands = []
    pairs = sorted(outcomes(comparisons))
    for tenth, group in groupby(pairs, lambda pair: min(int(10 * pair[0]), 9)):
        scores, right = zip(*group, strict=True)
        bands.append(Band(10 * tenth, len(scores), 100 * fmean(scores), 100 * fmean(right)))
    return sum(band.count * abs(band.score - band.precision) for band in bands) / max(len(pairs), 1), bands
