"""A labelled sentence, whatever format it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from zhtag.model.manifest import HeadKind

_BRACKETS = ("《》", "【】", "“”", "「」")  # CLUENER counts them as part of a name; other standards do not.


class Span(NamedTuple):
    start: int
    end: int
    label: str = ""


@dataclass(slots=True)
class Sentence:
    """What a format does not label is None; a sentence without entities has an empty list."""

    text: str
    line: int
    words: list[Span] | None = None
    classes: list[Span] | None = None  # The words, with their parts of speech.
    entities: list[Span] | None = None

    def spans(self, kind: HeadKind) -> list[Span] | None:
        spans: list[Span] | None = getattr(self, kind)
        return spans

    def part(self, start: int, end: int) -> "Sentence":
        def within(spans: list[Span] | None) -> list[Span] | None:
            if spans is None:
                return None
            return [Span(a - start, b - start, label) for a, b, label in spans if start <= a and b <= end]

        return Sentence(
            self.text[start:end], self.line, *map(within, (self.words, self.classes, self.entities))
        )


class LineError(Exception):
    """A fault in a labelled file. The reader adds the file's name."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def _latin(character: str) -> bool:
    return character.isascii() and character.isalpha()


def join_words(words: Sequence[str]) -> tuple[str, list[Span]]:
    """The text as it would be written: a space only between two Latin words."""
    pieces: list[str] = []
    spans: list[Span] = []
    offset = 0
    for word in words:
        if pieces and _latin(pieces[-1][-1]) and _latin(word[0]):
            pieces.append(" ")
            offset += 1
        pieces.append(word)
        spans.append(Span(offset, offset + len(word)))
        offset += len(word)
    return "".join(pieces), spans


def with_labels(spans: Sequence[Span], labels: Sequence[str]) -> list[Span]:
    return [Span(start, end, label) for (start, end, _), label in zip(spans, labels, strict=True)]


def relabelled(sentence: Sentence, labels: Mapping[str, str] | None) -> Sentence:
    """With only the entities of these types, under their new names and outside their brackets."""
    if labels is None or sentence.entities is None:
        return sentence
    entities = []
    for start, end, label in sentence.entities:
        if label in labels:
            if end - start > 2 and sentence.text[start] + sentence.text[end - 1] in _BRACKETS:
                start, end = start + 1, end - 1
            entities.append(Span(start, end, labels[label]))
    return replace(sentence, entities=entities)


def trimmed(text: str, spans: Sequence[Span]) -> list[Span]:
    """Without whitespace at their ends, which no result has."""
    kept = []
    for start, end, label in spans:
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            kept.append(Span(start, start + len(stripped), label))
    return kept
