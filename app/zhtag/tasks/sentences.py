"""Where sentences end, by their punctuation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from zhtag.text.arrays import Bools, Ints, covered
from zhtag.text.document import Document
from zhtag.text.edges import CUT, JOIN

_QUOTES = {"”": "“", "’": "‘", "」": "「", "』": "『", '"': '"', "＂": "＂"}
_BRACKETS = {"）": "（", ")": "(", "】": "【", "]": "[", "》": "《", "〉": "〈"}
_OPENER_OF = _QUOTES | _BRACKETS
_CLOSERS = "”’」』）)】]》〉"
_LONGEST_PAIR = 100  # A longer quotation is cut into its sentences.

_BREAKS = r"\n-\r\x1c-\x1e\x85\u2028\u2029"
_LINE = regex.compile(rf"[^{_BREAKS}]+")
_PAIRED = regex.compile(rf"""(?!(?<=[a-zA-Z])’[a-zA-Z])[{regex.escape(_CLOSERS)}“‘「『（(【\[《〈"＂]""")
_STOPS = regex.compile(r"[。｡！？!?‼⁇⁈⁉…⋯.．]+")
# Footnote marks and emoji belong to the sentence before them.
_TRAILER = regex.compile(r"(?:\[\d{1,3}\]|[~～\p{Emoji_Presentation}\u200d]|\p{Emoji}?\ufe0f)*+")
_GOES_ON = regex.compile(r"\s*+[，,、；;：:。！？]")
_GOES_ON_AFTER_PAIR = regex.compile(r"的(?!确)|之类|等(?!到)|——|\s*+[a-z]")
_SPEAKER = regex.compile(r"\p{Han}{0,12}(?:说|說|(?<!知)道|问|問|喊|答|表示)(?:[。，,.]|$)")
_BEFORE_SENTENCE, _BEFORE_SPEECH = '。！？!?.…”」』"', "：:，,"

_ABBREVIATION = regex.compile(
    r"(?<![a-zA-Z])(?:[A-Z]|[a-zA-Z]\.[a-zA-Z]|Ph\.D|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|cf|al|Fig|Eq|Vol|pp?"
    r"|Inc|Ltd|Corp|Co|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|approx)\Z|No\Z",
    regex.REVERSE,
)
_ITEM_NUMBER = regex.compile(
    r"(?:^|[。！？：；:;]|\.\s)[\s#*]*(?:\d\d?\.)*[\d一二三四五六七八九十]{1,2}\Z", regex.REVERSE
)
_LOOK_BACK = 20
_NEW_SENTENCE = regex.compile(r"\s++(?!\p{Ll})|(?<=[a-zA-Z].)\p{Han}")
_HAN = regex.compile(r"\p{Han}")


class SentenceEnds(NamedTuple):
    """For the edge before each unit, and after the last."""

    outer: Bools
    inner: Bools  # Within a short quotation or aside, which stays whole if it can.


def sentence_ends(document: Document) -> SentenceEnds:
    stops: list[int] = []
    pairs: list[tuple[int, int]] = []
    for found in _LINE.finditer(document.text):
        line, origin = _Line(found[0]), found.start()
        stops += [origin + end for end in line.ends()]
        pairs += [(origin + opening + 1, origin + closing + 1) for opening, closing in line.short_pairs()]

    def units(offsets: list[int] | list[tuple[int, int]]) -> Ints:
        return document.starts.searchsorted(np.array(offsets, np.intp))

    ends = np.zeros(len(document.edges), np.bool_)
    ends[units(stops)] = True
    ends &= document.edges != JOIN  # Not within a URL or a number.
    openings, closings = units(pairs).reshape(-1, 2).T
    inside = covered(openings, closings, len(ends))
    return SentenceEnds(outer=(ends & ~inside) | (document.edges == CUT), inner=ends & inside)


class _Line:
    def __init__(self, text: str) -> None:
        self._text = text
        self._opening_of = _pairs(text)
        self._ends_with_period = text.rstrip().endswith((".", "．")) and "。" not in text

    def short_pairs(self) -> list[tuple[int, int]]:
        places = self._opening_of.items()
        return [(opening, closing) for closing, opening in places if closing - opening <= _LONGEST_PAIR]

    def ends(self) -> Iterator[int]:
        text = self._text
        for stop in _STOPS.finditer(text):
            end = stop.end()
            while end < len(text) and (text[end] in _CLOSERS or end in self._opening_of):
                end += 1
            if _GOES_ON.match(text, end):
                continue
            if self._ends_with_pair(stop[0], end) if end > stop.end() else self._ends_at(*stop.span()):
                trailer = _TRAILER.match(text, end)
                yield trailer.end() if trailer else end

    def _ends_at(self, start: int, end: int) -> bool:
        marks, following = self._text[start:end], self._text[end : end + 1]
        if marks in (".", "．"):
            return self._is_full_stop(start)
        if not marks.strip("…⋯.．"):  # An ellipsis is often only a pause: 我……我不知道。
            return following.isspace() and bool(_NEW_SENTENCE.match(self._text, end))
        if marks.isascii() and following.isascii():  # Not in a!=b.
            return following.isspace() or not self._text[start - 1].isascii()
        return True

    def _is_full_stop(self, at: int) -> bool:
        before = self._text[max(at - _LOOK_BACK, 0) : at]
        if _ABBREVIATION.match(before) or _ITEM_NUMBER.match(before):
            return False
        # Before a Chinese character it may be a name's dot, as in 乔治.布什.
        if self._ends_with_period and _HAN.match(self._text, at + 1):
            return True
        return bool(_NEW_SENTENCE.match(self._text, at + 1))

    def _ends_with_pair(self, marks: str, end: int) -> bool:
        """Whether the sentence ends with a quotation or an aside that ends with these marks."""
        closer = self._text[end - 1]
        if closer in "》〉" or _GOES_ON_AFTER_PAIR.match(self._text, end):
            return False
        opening = self._opening_of.get(end - 1, 0)
        before = self._text[max(opening - _LOOK_BACK, 0) : opening].rstrip()[-1:]
        if not before or before in _BEFORE_SENTENCE:
            return closer in _BRACKETS or not _SPEAKER.match(self._text, end)  # “走吧！”他说。
        # 他大喊“救命！”跑了出去 has its quotation in the middle.
        return closer in _QUOTES and (before in _BEFORE_SPEECH or marks in ("。", "."))


def _pairs(line: str) -> dict[int, int]:
    """For each closing mark that has one, the place of its opening mark."""
    opening_of = {}
    still_open: dict[str, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    for mark in _PAIRED.finditer(line):
        if places := still_open.get(_OPENER_OF.get(mark[0], "")):
            opening_of[mark.start()] = places.pop()
        elif mark[0] in still_open:
            still_open[mark[0]].append(mark.start())
    return opening_of
