"""Replacing spans of a text, and finding the further places that would give them away."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, Protocol, get_args

from ahocorasick_rs import AhoCorasick, MatchKind

from zhtag.errors import InputError
from zhtag.rules.match import Match
from zhtag.rules.plain import Plain, in_digits

Mode = Literal["label", "mask", "pseudonym"]
MODES: tuple[Mode, ...] = get_args(Mode)
PERSON = "PER"

_ALPHANUMERICS = re.compile("[0-9a-z]{2}")


class Span(Protocol):
    """A `Match`, or an entity with offsets in code points."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def label(self) -> str: ...
    @property
    def score(self) -> float: ...


class Redactor:
    """Replaces spans. A value keeps its pseudonym for as long as this object lives."""

    def __init__(self, mode: str = "label") -> None:
        if mode not in MODES:
            raise InputError(f"unknown mode {mode!r}; the modes are {', '.join(MODES)}")
        self.mode = mode
        self._numbers: dict[tuple[str, str], int] = {}
        self._counts: Counter[str] = Counter()

    def replace(self, text: str, spans: Sequence[Span]) -> str:
        """`spans` are ordered and disjoint."""
        pieces: list[str] = []
        position = 0
        for span in spans:
            pieces += text[position : span.start], self._stand_in(text[span.start : span.end], span.label)
            position = span.end
        return "".join([*pieces, text[position:]])

    def _stand_in(self, written: str, label: str) -> str:
        if self.mode == "mask":
            return "*" * len(written)
        if self.mode == "label":
            return f"[{label}]"
        key = label, _identity(written, label)
        if key not in self._numbers:
            self._counts[label] += 1
            self._numbers[key] = self._counts[label]
        return f"[{label}_{self._numbers[key]}]"


def _identity(written: str, label: str) -> str:
    """What all spellings of one value share."""
    plain = Plain(written).text
    if label in ("EMAIL", "IP"):
        return plain.replace(" ", "")
    bare = re.sub(r"[ ().·•・‧+-]", "", in_digits(plain))
    return re.sub("^(?:(?:00)?86(?=[0-9]{10}))?0?", "", bare) if label == "PHONE" else bare


def with_mentions(text: str, spans: Sequence[Span], *, names: bool = True) -> list[Match]:
    """`spans` and every other occurrence of their texts, ordered and disjoint.

    With `names`, also forms such as 赵某某, as PER. A span grows where such a mention sticks out of it.
    """
    plain = Plain(text)
    found = [Match(span.start, span.end, span.label, span.score) for span in spans]
    if names:
        from zhtag.rules.names import find_veiled_names  # Its tables would slow every start.

        found += plain.restore(find_veiled_names(plain.text))
    found += plain.restore(_repeats(plain.text, {Plain(text[f.start : f.end]).text: f for f in found}))
    merged: list[Match] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not merged or merged[-1].end <= each.start:
            merged.append(each)
        elif merged[-1].end < each.end:
            merged[-1] = merged[-1]._replace(end=each.end)
    return merged


def _repeats(text: str, known: dict[str, Match]) -> Iterator[Match]:
    # A lone surname is also a part of ordinary words.
    strings = [string for string in known if len(string) > 1]
    if not strings:
        return
    matcher = AhoCorasick(strings, matchkind=MatchKind.LeftmostLongest)
    for index, start, end in matcher.find_matches_as_indexes(text):
        if not any(edge and _ALPHANUMERICS.match(text, edge - 1) for edge in (start, end)):
            yield known[strings[index]]._replace(start=start, end=end)
