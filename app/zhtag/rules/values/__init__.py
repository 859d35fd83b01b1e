"""Dates, times, durations and amounts, read from left to right."""

import re
from collections.abc import Callable
from importlib.resources import files

from ahocorasick_rs import AhoCorasick

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values import amounts, dates, durations, times
from zhtag.rules.values.numerals import NUMERALS
from zhtag.rules.values.units import SIGNS

_LATIN = r"[0-9a-z](?:[0-9a-z_]++|[.:/@%+-](?=[0-9a-z])|(?<=[0-9])·(?=[0-9]))*+"
_WORD_STARTS = (
    "今昨去明大前后同次翌本当上下这每周星礼年月公民农阴正腊元第凌清早中午傍晚夜深春除端重国劳儿圣情"
)
_STARTS = f"{_WORD_STARTS}{NUMERALS}{''.join(sign[0] for sign in SIGNS)}0-9a-z数几半负统唯之单逐专双-"
# Where a value may start. If none does, the whole match is passed over, so none starts inside a number.
_CANDIDATE = re.compile(
    rf"(?=[{_STARTS}])(?:(?P<number>(?=[0-9]){_LATIN}|(?!万一)[{NUMERALS}]++|[数上几](?=[十百千万亿])|半)"
    rf"|(?P<word>(?=[{_WORD_STARTS}])(?={dates.OPENING}|{times.OPENING}).)"
    rf"|(?P<sign>{amounts.SIGN}(?= ?[0-9¥{NUMERALS}])|负(?=[0-9{NUMERALS}])"
    r"|-(?<![0-9a-z%)年月日号时点分元-].)(?=[0-9¥$]))"
    rf"|(?:https?://|www\.)[!-~]++|{_LATIN}"
    rf"|第 ?(?:[0-9]++|[{NUMERALS}]++)|(?<![系传总])统一|[唯之单逐专万]一(?![十百千万])|双(?:十[一二]|1[12]))"
)
_READERS: dict[str | None, tuple[Callable[[Plain, int], Match | None], ...]] = {
    "number": (dates.read_date, times.read_time, durations.read_duration, amounts.read_amount),
    "word": (dates.read_date, times.read_time),
    "sign": (amounts.read_amount,),
    None: (),
}
# 一年多 and 五块多钱 are rough, though their numbers are exact.
_AND_MORE = re.compile("多(?:钱|(?![一-鿿0-9])|(?=[了的前后来才就没]|时间|以[来前后]))")
_MEASURED = ("DURATION", "MONEY", "QUANTITY")
_IDIOMS = AhoCorasick(files(__name__).joinpath("idioms.txt").read_text("utf-8").split())
_IDIOM_LENGTH = 8


def scan(plain: Plain) -> list[Match]:
    values: list[Match] = []
    position = 0
    while candidate := _CANDIDATE.search(plain.text, position):
        position = candidate.end()
        for read in _READERS[candidate.lastgroup]:
            if found := read(plain, candidate.start()):
                if found.label in _MEASURED and (more := _AND_MORE.match(plain.text, found.end)):
                    found = found._replace(end=more.end(), value=None)
                position = found.end
                if candidate[0].isascii() or not _in_idiom(plain.text, found):
                    values.append(found)
                break
    return values


def _in_idiom(text: str, found: Match) -> bool:
    origin = max(found.end - _IDIOM_LENGTH, 0)
    around = text[origin : found.start + _IDIOM_LENGTH]
    return any(
        origin + start <= found.start and found.end <= origin + end
        for _, start, end in _IDIOMS.find_matches_as_indexes(around, overlapping=True)
    )
