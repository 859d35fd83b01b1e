"""What no entity may be, whatever the model thinks, and the constraint that rules each fault out."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from zhtag.tasks.entities.english import is_ordinary
from zhtag.text.arrays import Bytes
from zhtag.text.characters import OTHER
from zhtag.text.document import Document
from zhtag.text.edges import CUT, JOIN
from zhtag.text.marks import IS_MARK

_CLOSERS = dict(zip('([{<《〈「『【〔〖«“‘"', ')]}>》〉」』】〕〗»”’"', strict=True))
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_TITLE_MARKS = "《〈"  # Corpora count them as part of a title, unlike quotation marks.
_MAY_END_A_NAME = "+×○◯□"  # Disney+, 赵××
# The labels of people, places and bodies. A title, a job or a user's own type may well be an English word.
_NAMES = frozenset(["PER", "LOC", "ORG", "name", "company", "government", "organization", "address", "scene"])
_NOT_PLAIN = re.compile(b"[^%c]" % OTHER)
_ENGLISH_JOINERS = re.compile("[-/_.,'’，]")


class Constraint(NamedTuple):
    """These units lie outside entities; or, if `joined`, no entity starts or ends among them."""

    start: int
    end: int
    joined: bool = False


class Faults:
    def __init__(self, document: Document, edges: Bytes) -> None:
        self._document, self._edges = document, edges
        self._shapes = document.shapes.tobytes()

    def of(self, start: int, end: int, label: str) -> list[Constraint]:
        if not _NOT_PLAIN.search(self._shapes, start, end):
            return []
        return self._in_marks(start, end) or (self._in_english(start, end) if label in _NAMES else [])

    def _character(self, unit: int) -> str:
        return unicodedata.normalize("NFKC", self._document.spelt[self._document.starts[unit]])[0]

    def _in_marks(self, start: int, end: int) -> list[Constraint]:
        units = (IS_MARK.take(self._document.shapes[start:end]).nonzero()[0] + start).tolist()
        if len(units) == end - start:
            return [Constraint(start, end)]
        marks = {unit: self._character(unit) for unit in units}
        partners, halves = self._pairs(marks)
        if halves:
            return [self._for_half(halves[0], marks[halves[0]], start, end)]
        if partners.get(start) == end - 1 and marks[start] not in _TITLE_MARKS:
            return [Constraint(start, start + 1), Constraint(end - 1, end)]

        def stray(unit: int, inward: int) -> bool:
            loose = unit in marks and unit not in partners and self._edges[inward] != JOIN
            return loose and marks[unit] not in _MAY_END_A_NAME

        low, high = start, end
        while stray(low, low + 1):
            low += 1
        while stray(high - 1, high - 1):
            high -= 1
        return [Constraint(*run) for run in ((start, low), (high, end)) if run[0] < run[1]]

    def _pairs(self, marks: dict[int, str]) -> tuple[dict[int, int], list[int]]:
        """Each bracket's partner, and those without one."""
        partners: dict[int, int] = {}
        waiting: list[int] = []
        for unit, mark in marks.items():
            if waiting and _CLOSERS.get(marks[waiting[-1]]) == mark:
                opener = waiting.pop()
                partners[unit], partners[opener] = opener, unit
            elif (mark in _CLOSERS or mark in _OPENERS) and not (mark == "’" and self._edges[unit] == JOIN):
                waiting.append(unit)
        return partners, waiting

    def _for_half(self, unit: int, mark: str, start: int, end: int) -> Constraint:
        """Takes in the other half if it is next door. Else gives up the bracket and its shorter side."""
        if start < unit < end - 1 or _OPENERS.get(mark, mark) in _TITLE_MARKS:
            if self._edges[end] != CUT and self._character(end) == _CLOSERS.get(mark):
                return Constraint(unit, end + 1, joined=True)
            if self._edges[start] != CUT and self._character(start - 1) == _OPENERS.get(mark):
                return Constraint(start - 1, unit + 1, joined=True)
        return Constraint(start, unit + 1) if unit - start < end - 1 - unit else Constraint(unit, end)

    def _in_english(self, start: int, end: int) -> list[Constraint]:
        document = self._document
        spaced = (document.starts[start + 1 : end] > document.ends[start : end - 1]).nonzero()[0] + start + 1
        pieces = list(pairwise([start, *spaced.tolist(), end]))
        words = [document.spelt[document.starts[low] : document.ends[high - 1]] for low, high in pieces]
        ordinary = [all(map(is_ordinary, filter(None, _ENGLISH_JOINERS.split(word)))) for word in words]
        # General Motors is a name, and so is the Bank of China.
        if all(ordinary) and not (len(words) > 1 and words[0][0].isupper() and words[-1][0].isupper()):
            return [Constraint(start, end)]
        return [Constraint(*pieces[at]) for at in (0, -1) if ordinary[at] and words[at].islower()]
