"""Where a text has the words of cues.toml, and what they say of the value beside them."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from zhtag.rules.plain import Plain

CHECKED = 1.0  # A check digit, a numbering plan or the syntax confirms it.
SHAPED = 0.85  # It has the form, and there is nothing to check.
CUED = 0.6  # It fails its check, or has no telling form, but a cue word names it.

OTHER = "OTHER"


def _spellings(word: str) -> list[str]:
    first, *others = word.split("_")
    joined = [[joint + other for joint in ("_", " ", "-", "")] for other in others]
    return ["".join(parts) for parts in product([first], *joined)]


_TABLE = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
_KINDS = {each: kind for kind, words in _TABLE.items() for word in words.split() for each in _spellings(word)}
_WORDS = list(_KINDS)
_MATCHER = AhoCorasick(_WORDS, MatchKind.LeftmostLongest, implementation=Implementation.DFA)

_REACH = 80
# What may stand between a cue and its number: a few words, or only a colon and the like. Then a list.
_EARLIER = r"(?:[0-9][0-9a-z -]{5,24}[、和或] ?)*"
_NEAR = re.compile(rf"[^0-9\n。!?;，,]{{0,10}}(?:[，,][^0-9\n。!?;，,]{{0,5}})?{_EARLIER}")
_CLOSE = re.compile(rf"(?:[ \t:=#>是为号码的\"'“「【(\[]|no\.?|改成|换成|分别){{0,6}}{_EARLIER}")
_ONLY_CLOSE = (OTHER, "BANK")
_DENIED = re.compile("(?<=没有|不是|忘了|不知)|(?<=[没无])")
_LINK_TO_LATER = re.compile(r" ?(?:\(|[，,]?这?是(?:[我他她你您]们?的?新?)?|(?=这[个张]))")
_NEXT_VALUE = re.compile("[ :是为]{0,3}[0-9a-z]")


class Cue(NamedTuple):
    start: int
    end: int
    kind: str


class Cues:
    def __init__(self, plain: Plain) -> None:
        self.plain, self.text = plain, plain.text
        self.all = [
            Cue(start, end, _KINDS[_WORDS[index]])
            for index, start, end in _MATCHER.find_matches_as_indexes(self.text)
            if not _WORDS[index].isascii() or (self._parts_words(start) and self._parts_words(end))
        ]
        self._starts = [cue.start for cue in self.all]
        self._ends = [cue.end for cue in self.all]

    def _parts_words(self, at: int) -> bool:
        """As in tel:, and in userPhone, but not in hotel."""
        pair = self.text[max(at - 1, 0) : at + 1]
        if len(pair) < 2 or not pair.isascii() or not pair.isalpha():
            return True
        return self.plain.written(at - 1).islower() and self.plain.written(at).isupper()

    def last_before(self, at: int) -> Cue | None:
        index = bisect_right(self._ends, at) - 1
        return self.all[index] if index >= 0 and at - self._ends[index] <= _REACH else None

    def first_within(self, start: int, end: int) -> Cue | None:
        """The first that starts there."""
        index = bisect_left(self._starts, start)
        return self.all[index] if index < len(self.all) and self._starts[index] < end else None

    def kind_before(self, start: int, *, close: bool = False) -> str | None:
        """What the words before a value call it. OTHER overrules a check, so it must always be close."""
        cue = self.last_before(start)
        if not cue or (cue.kind == OTHER and _DENIED.match(self.text, cue.start)):
            return None
        gap = _CLOSE if close or cue.kind in _ONLY_CLOSE else _NEAR
        return cue.kind if gap.fullmatch(self.text, cue.end, start) else None

    def kind_after(self, end: int) -> str | None:
        """As in 138…是我的手机. In 138…(订单号123), the cue belongs to the next number."""
        link = _LINK_TO_LATER.match(self.text, end)
        cue = link and self.first_within(end, link.end() + 1)
        return cue.kind if cue and not _NEXT_VALUE.match(self.text, cue.end) else None
