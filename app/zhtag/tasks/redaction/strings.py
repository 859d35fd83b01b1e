"""A growing set of strings to look for, in time that does not grow with it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain, in_digits

_FEW = 16  # So many are looked for one by one, which is quicker than building an automaton.
_GROWTH = 4


class Kind(NamedTuple):
    label: str
    score: float = 1.0


def comparable(plain: Plain) -> str:
    """The spelling in which strings and texts are compared. Its offsets are those of `plain.text`."""
    return in_digits(plain.text)


def keys(strings: Iterable[str]) -> list[str]:
    """Each string as it is compared. One with a line break could match nothing, and gives ''."""
    lines = [string if len(string.splitlines()) == 1 else "" for string in map(str.strip, strings)]
    if not lines:
        return []
    joined = comparable(Plain("\n".join([*lines, ""])))
    return [key.strip() for key in joined.split("\n")[:-1]]


class _Automaton:
    def __init__(self, strings: list[str]) -> None:
        self.strings = strings
        # The library's default for few strings takes quadratic time to build on a long one.
        self.matcher = AhoCorasick(strings, MatchKind.LeftmostLongest, False, Implementation.NoncontiguousNFA)

    def __reduce__(self) -> tuple[type["_Automaton"], tuple[list[str]]]:
        return _Automaton, (self.strings,)


class Strings:
    """An automaton cannot grow, so there are a few, each several times as large as the next."""

    def __init__(self, kinds: Mapping[str, Kind] | None = None) -> None:
        self._kinds: dict[str, Kind] = {}
        self._automata: list[_Automaton] = []
        self._newest: list[str] = []
        self.add(kinds or {})

    def __len__(self) -> int:
        return len(self._kinds)

    @property
    def labels(self) -> set[str]:
        return {kind.label for kind in self._kinds.values()}

    def add(self, kinds: Mapping[str, Kind]) -> None:
        for string, kind in kinds.items():
            known = self._kinds.get(string)
            if string and not known:
                self._newest.append(string)
            if string and (not known or known.score < kind.score):
                self._kinds[string] = kind
        if len(self._newest) > _FEW:
            strings, self._newest = self._newest, []
            while self._automata and len(self._automata[-1].strings) < _GROWTH * len(strings):
                strings += self._automata.pop().strings
            self._automata.append(_Automaton(strings))

    def find(self, text: str) -> Iterator[Match]:
        """In no order, and they may overlap."""
        for automaton in self._automata:
            for index, start, end in automaton.matcher.find_matches_as_indexes(text):
                yield Match(start, end, *self._kinds[automaton.strings[index]])
        for string in self._newest:
            start = text.find(string)
            while start >= 0:
                end = start + len(string)
                yield Match(start, end, *self._kinds[string])
                start = text.find(string, end)
