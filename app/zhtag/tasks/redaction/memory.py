"""Values that were found once, and the further places that would give them away."""

import re
from collections.abc import Iterable, Iterator, Mapping

from zhtag.rules.escapes import Unescaped
from zhtag.rules.match import Match
from zhtag.tasks.redaction.strings import Kind, Strings, keys

# A lone surname is also a part of ordinary words, and a small number is any count.
_TOO_COMMON = re.compile(".?|[0-9]{2,3}")
_INSIDE_A_WORD = re.compile("(?<=[a-z])[a-z]|(?<=[0-9])[0-9]")
_INSIDE_A_CODE = re.compile(r"(?<=[0-9a-z])(?:[0-9a-z]|[.:/-][0-9])|(?<=[0-9][.:/-])[0-9]")
# Shorter strings of ASCII turn up by chance, as 123 does in 3.123 and in A123.
_DISTINCT = 6


class Memory:
    def __init__(self, labels: Mapping[str, str] | None = None) -> None:
        """`labels` has strings as a text wrote them."""
        labels = labels or {}
        strings = keys(Unescaped.of(written) or written for written in labels)
        kinds = zip(strings, map(Kind, labels.values()), strict=True)
        self._found = Strings({string: kind for string, kind in kinds if not _TOO_COMMON.fullmatch(string)})
        # Apart, since one match can hide another that overlaps it, and a dictionary must hide none.
        self._listed = Strings()

    def learn(self, text: str, found: Iterable[Match], listed: Iterable[Match]) -> None:
        """`text` is comparable. `listed` are the matches of a dictionary."""
        self._found.add(_kinds(text, found))
        self._listed.add(_kinds(text, listed))

    def repeats(self, text: str) -> Iterator[Match]:
        for strings in (self._found, self._listed):
            yield from (match for match in strings.find(text) if stands_alone(text, match))


def _kinds(text: str, spans: Iterable[Match]) -> dict[str, Kind]:
    best_last = sorted(spans, key=lambda span: span.score)
    kinds = {text[span.start : span.end]: Kind(span.label, span.score) for span in best_last}
    return {string: kind for string, kind in kinds.items() if not _TOO_COMMON.fullmatch(string)}


def stands_alone(text: str, match: Match) -> bool:
    """Ann is not in Annex, nor 62345678 in 623456789."""
    is_short = match.end - match.start < _DISTINCT and text[match.start : match.end].isascii()
    inside = _INSIDE_A_CODE if is_short else _INSIDE_A_WORD
    return not inside.match(text, match.start) and not inside.match(text, match.end)
