"""What a recogniser is, and what it returns."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

PERSON = "PER"


class Match(NamedTuple):
    """A span of a text, in code points."""

    start: int
    end: int
    label: str
    score: float = 1.0
    value: str | None = None

    def at(self, start: int, end: int) -> "Match":
        """With other edges. A value belongs to its exact text, so it is lost if they differ."""
        if start == self.start and end == self.end:
            return self
        return Match(start, end, self.label, self.score)

    def moved(self, distance: int) -> "Match":
        return Match(self.start + distance, self.end + distance, self.label, self.score, self.value)


class Recogniser(Protocol):
    @property
    def labels(self) -> tuple[str, ...]: ...

    def find(self, text: str) -> list[Match]:
        """Ordered, disjoint spans. None holds a line break, and no line affects another."""
        ...


def united(spans: Iterable[Match]) -> list[Match]:
    """Spans that overlap become one, with the label of the longest, or else of the one given first."""
    groups: list[tuple[int, int, Match]] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not groups or groups[-1][1] <= span.start:
            groups.append((span.start, span.end, span))
            continue
        start, end, longest = groups[-1]
        if span.end - span.start > longest.end - longest.start:
            longest = span
        groups[-1] = start, max(end, span.end), longest
    return [longest.at(start, end) for start, end, longest in groups]
