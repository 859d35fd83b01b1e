"""What to replace in a job's texts. Offsets here count the code points of one plain text that joins them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from zhtag.rules import RECOGNISERS
from zhtag.rules.escapes import Unescaped
from zhtag.rules.match import Match, united
from zhtag.rules.plain import Plain
from zhtag.tasks.redaction.labels import is_person
from zhtag.tasks.redaction.memory import Memory, stands_alone
from zhtag.tasks.redaction.strings import Strings, comparable
from zhtag.tasks.spans import Span, ranges
from zhtag.text.document import Document

_ALPHANUMERICS = re.compile("[0-9a-z]*")
_NOT_KEPT = re.compile(b"\0+")


@dataclass(frozen=True)
class Wanted:
    labels: Collection[str] | None  # None takes any.
    min_score: float

    def of(self, spans: Iterable[Match]) -> list[Match]:
        scored = (span for span in spans if span.score >= self.min_score)
        return [span for span in scored if self.labels is None or span.label in self.labels]


class Texts:
    """A document's texts as the rules read them."""

    def __init__(self, document: Document, hide: Strings, keep: Strings) -> None:
        self.document, self._hide, self._keep = document, hide, keep
        self.plain = Plain(document.spelt, escapes=True)
        self.text = comparable(self.plain)
        self.origins = self.plain.offsets(document.origins)
        self._kept = self._kept_places()

    def from_units(self, spans: Sequence[Span]) -> list[Match]:
        first_units, end_units = ranges(spans)
        starts = self.document.starts.take(first_units).tolist()
        ends = self.document.ends.take(end_units - 1).tolist()
        rows = zip(spans, starts, ends, strict=True)
        return self.plain.locate([Match(start, end, span.label, span.score) for span, start, end in rows])

    def by_rules(self, schema: Sequence[str], headings: Sequence[str]) -> Iterator[Match]:
        """With `headings`, the texts are a table's cells, row after row."""
        from zhtag.rules import names, pii  # Their tables would slow every start.
        from zhtag.rules.pii import tables

        for name in schema:
            if name != "pii":
                yield from self.plain.locate(RECOGNISERS[name].find(self.document.spelt))
                continue
            # Not yet united, or a phone number inside an account's name would lose its label and score.
            yield from pii.candidates(self.plain)
            yield from tables.find_in_pasted(self.plain, pairwise(self.origins))
            yield from tables.find_in_columns(self.text, pairwise(self.origins), headings)
        yield from names.find_veiled_names(self.text)

    def to_replace(
        self, found: list[Match], listed: list[Match], rows: Iterable[tuple[range, Memory]], wanted: Wanted
    ) -> list[Match]:
        """`found`, a dictionary's `listed`, their `wanted` repeats and `hide`, less `keep`.

        A row is some texts that belong together, with the memory that they add to and are searched with.
        """
        kept = self._kept
        found, listed = _in_order(_outside(kept, found)), _in_order(_outside(kept, listed))
        repeats: list[Match] = []
        for row, memory in rows:
            start, end = self.origins[row.start], self.origins[row.stop]
            memory.learn(self.text, _between(found, start, end), _between(listed, start, end))
            repeats += (each.moved(start) for each in wanted.of(memory.repeats(self.text[start:end])))
        spans = united([*self._hide.find(self.text), *listed, *found, *repeats])
        return _remainders(kept, self._whole_words(spans))

    def plausible(self, spans: list[Match]) -> list[Match]:
        """A model's spans, less the people that are medical terms or dividers."""
        from zhtag.rules.eponyms import is_eponym  # Its tables would slow every start.

        def is_no_person(span: Match) -> bool:
            is_a_divider = not self.text[span.start : span.end].strip("一")
            return is_a_divider or is_eponym(self.text, span.start, span.end, is_doubtful=span.score <= 0.5)

        return [span for span in spans if not (is_person(span.label) and is_no_person(span))]

    def with_titles(self, spans: list[Match]) -> list[Match]:
        """A lone surname takes its title along, since 王先生 and 王女士 are two people."""
        from zhtag.rules.names import end_of_title  # Its tables would slow every start.

        titled = (
            s.at(s.start, end_of_title(self.text, s.start, s.end)) if is_person(s.label) else s for s in spans
        )
        return _remainders(self._kept, united(titled))

    def _kept_places(self) -> bytearray:
        kept = bytearray(len(self.text) if self._keep else 0)
        for match in self._keep.find(self.text):
            if stands_alone(self.text, match):
                kept[match.start : match.end] = b"\1" * (match.end - match.start)
        return kept

    def _whole_words(self, spans: list[Match]) -> list[Match]:
        """The rest of a Latin word or a number would give its match away."""
        grown: list[Match] = []
        reached = 0
        for span in spans:
            if span.end <= reached:
                continue
            start = span.start
            while start > reached and _is_alphanumeric(self.text[start - 1 : start + 1]):
                start -= 1
            reached = span.end
            if _is_alphanumeric(self.text[reached - 1]) and (
                rest := _ALPHANUMERICS.match(self.text, reached)
            ):
                reached = rest.end()
            grown.append(span.at(start, reached))
        return united(grown)

    def in_originals(self, spans: list[Match]) -> Iterator[list[Match]]:
        """Each text's spans, at the offsets of the text that the caller gave."""
        spans = self._whole_units(self.plain.restore(spans))
        for text, (origin, stop) in zip(self.document.texts, pairwise(self.document.origins), strict=True):
            own = [span.moved(-origin) for span in _between(spans, origin, stop)]
            if isinstance(text, Unescaped):
                own = united([*text.restore(own), *self._hidden_as_written(text.original)])
            yield own

    def _whole_units(self, spans: list[Match]) -> list[Match]:
        """No span ends inside a grapheme cluster, or with a space."""
        document = self.document
        firsts = document.ends.searchsorted(np.array([span.start for span in spans], np.intp), "right")
        stops = document.starts.searchsorted(np.array([span.end for span in spans], np.intp))
        rows = zip(spans, firsts.tolist(), stops.tolist(), strict=True)
        return united(
            span.at(int(document.starts[first]), int(document.ends[stop - 1]))
            for span, first, stop in rows
            if first < stop
        )

    def _hidden_as_written(self, text: str) -> list[Match]:
        r"""What looks like an escape may be none: D:\nancy holds nancy."""
        if not self._hide:
            return []
        plain = Plain(text)
        written = comparable(plain)
        hidden = [match for match in self._hide.find(written) if written[match.start - 1] == "\\"]
        kept = {match.start for match in self._keep.find(written)}
        return plain.restore(match for match in hidden if match.start not in kept)


def _is_alphanumeric(characters: str) -> bool:
    return characters.isascii() and characters.isalnum()


def _in_order(spans: Iterable[Match]) -> list[Match]:
    return sorted(spans, key=_start)


def _start(span: Match) -> int:
    return span.start


def _between(spans: list[Match], start: int, end: int) -> list[Match]:
    return spans[bisect_left(spans, start, key=_start) : bisect_left(spans, end, key=_start)]


def _outside(kept: bytearray, spans: list[Match]) -> list[Match]:
    """Those that are not wholly kept."""
    return [span for span in spans if kept.find(0, span.start, span.end) >= 0] if kept else spans


def _remainders(kept: bytearray, spans: list[Match]) -> list[Match]:
    if not kept:
        return spans
    return [
        span.at(*part.span()) for span in spans for part in _NOT_KEPT.finditer(kept, span.start, span.end)
    ]
