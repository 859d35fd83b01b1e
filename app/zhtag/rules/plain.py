"""The one spelling of a text that the rules are written for."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from zhtag.rules.escapes import Unescaped
from zhtag.rules.match import Match
from zhtag.text.arrays import Codes, Ints
from zhtag.text.characters import INVISIBLE, LINE_BREAK, SPACE, matching, shapes
from zhtag.text.folding import folds

_WIDE_OFFSET = ord("Ａ") - ord("A")
_WIDE_GROUPING = re.compile("，(?<=[０-９].)(?=[０-９]{3}(?![０-９]))")
_SPELT = "零〇幺一二三四五六七八九壹贰叁肆伍陆柒捌玖"
# Seven digits or more, or four that go on from figures, as in 139一二三四5678.
_DIGIT_BY_DIGIT = re.compile(f"[{_SPELT}](?:(?:[ ，,-]?[{_SPELT}]){{6,}}|(?<=[0-9]{{3}}.)[{_SPELT}]{{3,}})")
_TO_DIGITS = str.maketrans(_SPELT, "001123456789123456789")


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

    def __init__(self, original: str, *, escapes: bool = False) -> None:
        """With `escapes`, such as %40, each is read as the character that it stands for."""
        self._unescaped = Unescaped.of(original) if escapes else None
        self._written = original if self._unescaped is None else self._unescaped
        grouped = _WIDE_GROUPING.sub(",", self._written)
        self._codes = np.frombuffer(grouped.encode("utf-32-le", "surrogatepass"), np.uint32)
        self._plain_codes = _spellings().take(self._codes)
        self._places: Ints | None = None
        if not self._plain_codes.all():
            self._places = self._plain_codes.nonzero()[0]
            self._codes, self._plain_codes = self._codes[self._places], self._plain_codes[self._places]
        self.text = self._plain_codes.tobytes().decode("utf-32-le")

    def written(self, index: int) -> str:
        """The original of one character."""
        return self._written[index if self._places is None else self._places[index]]

    @cached_property
    def cased(self) -> str:
        """`text`, with the Latin capitals that the original has."""
        narrow = np.where(self._codes > _WIDE_OFFSET, self._codes - _WIDE_OFFSET, self._codes)
        is_capital = (narrow >= ord("A")) & (narrow <= ord("Z"))
        return np.where(is_capital, narrow, self._plain_codes).tobytes().decode("utf-32-le")

    def restore(self, spans: Iterable[Match]) -> list[Match]:
        """Spans of `text` as spans of the original."""
        if (places := self._places) is not None:
            spans = [s._replace(start=int(places[s.start]), end=int(places[s.end - 1]) + 1) for s in spans]
        return list(spans) if self._unescaped is None else self._unescaped.restore(spans)

    def offsets(self, originals: Sequence[int]) -> list[int]:
        """Offsets of the original as offsets of `text`."""
        offsets = np.array(originals, np.intp)
        if self._unescaped is not None:
            offsets = self._unescaped.starts.searchsorted(offsets)
        if self._places is not None:
            offsets = self._places.searchsorted(offsets)
        return list(offsets.tolist())

    def locate(self, spans: Sequence[Match]) -> list[Match]:
        """Spans of the original as spans of `text`, less those that hold nothing of it."""
        starts, ends = self.offsets([s.start for s in spans]), self.offsets([s.end for s in spans])
        rows = zip(spans, starts, ends, strict=True)
        return [span._replace(start=start, end=end) for span, start, end in rows if start < end]


def in_digits(text: str) -> str:
    """Writes numbers that were spelled out, as in 幺三八…, in digits."""
    return _DIGIT_BY_DIGIT.sub(_as_digits, text)


def _as_digits(spelt: re.Match[str]) -> str:
    is_divider = not spelt[0].strip("一 -")
    return spelt[0] if is_divider else spelt[0].translate(_TO_DIGITS)
