"""The one spelling of a text that the rules are written for."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from zhtag.rules.match import Match
from zhtag.text.arrays import Codes, Ints
from zhtag.text.characters import INVISIBLE, LINE_BREAK, SPACE, matching, shapes
from zhtag.text.folding import folds

_WIDE_GROUPING = re.compile("，(?<=[０-９].)(?=[０-９]{3}(?![０-９]))")
_DIGIT_BY_DIGIT = re.compile("[零〇幺一二三四五六七八九](?: ?[零〇幺一二三四五六七八九]){6,}")
_TO_DIGITS = str.maketrans("零〇幺一二三四五六七八九", "001123456789")


@cache
def _spellings() -> Codes:
    table = folds().copy()
    # ① and ² are not digits of the number beside them, and ， parts two numbers where "," groups one.
    kept = [*matching(r"\p{No}").nonzero()[0].tolist(), ord("，")]
    table[kept] = kept
    table[[ord(dash) for dash in "‐‑‒–—―−﹣"]] = ord("-")
    table[[ord(zero) for zero in "○◯"]] = ord("〇")
    table[ord("〜")] = ord("~")
    table[ord("∶")] = ord(":")
    table[0xD800:0xE000] = 0xFFFD
    for shape in (INVISIBLE, LINE_BREAK, SPACE):
        table[shapes() == shape] = shape
    # A tab parts the cells of a table, so a number does not go on after it.
    table[ord("\t")] = ord("\t")
    return table


class Plain:
    """A text in half width, lower case and Simplified script, without its invisible characters."""

    def __init__(self, original: str) -> None:
        grouped = _WIDE_GROUPING.sub(",", original)
        codes = _spellings().take(np.frombuffer(grouped.encode("utf-32-le", "surrogatepass"), np.uint32))
        self._original = original
        self._places: Ints | None = None
        if not codes.all():
            self._places = codes.nonzero()[0]
            codes = codes[self._places]
        self.text = codes.tobytes().decode("utf-32-le")

    def written(self, index: int) -> str:
        """The original of one character."""
        return self._original[index if self._places is None else self._places[index]]

    def restore(self, spans: Iterable[Match]) -> list[Match]:
        """Spans of `text` as spans of the original."""
        if (places := self._places) is None:
            return list(spans)
        return [s._replace(start=int(places[s.start]), end=int(places[s.end - 1]) + 1) for s in spans]


def in_digits(text: str) -> str:
    """Writes numbers that were spelled out, as in 幺三八…, in digits."""
    return _DIGIT_BY_DIGIT.sub(lambda match: match[0].translate(_TO_DIGITS), text)
