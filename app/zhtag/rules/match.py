"""What a recogniser is, and what it returns."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class Match(NamedTuple):
    """A span of a text, in code points."""

    start: int
    end: int
    label: str
    score: float = 1.0
    value: str | None = None


class Recogniser(Protocol):
    @property
    def labels(self) -> tuple[str, ...]: ...

    def find(self, text: str) -> list[Match]:
        """Ordered, disjoint spans. None holds a line break, and no line affects another."""
        ...


def without_overlaps(candidates: Iterable[Match]) -> list[Match]:
    """Of two that overlap, keeps the one that starts first, then the longer, then the one given first."""
    kept: list[Match] = []
    for found in sorted(candidates, key=lambda found: (found.start, -found.end)):
        if not kept or kept[-1].end <= found.start:
            kept.append(found)
    return kept
