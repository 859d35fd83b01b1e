"""A numeral and the unit after it: what money, percentages and quantities are made of."""

import re
from decimal import Decimal
from typing import NamedTuple

from zhtag.rules.match import Match
from zhtag.rules.values.arithmetic import decimal
from zhtag.rules.values.currencies import CURRENCIES, UNKNOWN
from zhtag.rules.values.numerals import NUMERALS, Numeral
from zhtag.rules.values.patterns import NO_NOUN, TO, any_of, either
from zhtag.rules.values.units import COUNTERS, MEASURES, NOT_A_UNIT

# What one of each is in hundredths, and in 元.
SHARES = {
    "%": "1",
    "个百分点": "1",
    "百分点": "1",
    "‰": "0.1",
    "个千分点": "0.1",
    "‱": "0.01",
    "成": "10",
    "折": "10",
}
COINS = {"角": "0.1", "毛": "0.1", "角钱": "0.1", "毛钱": "0.1", "分钱": "0.01"}

_NAMES = {*CURRENCIES, *COINS, *SHARES, *MEASURES, *COUNTERS}
_FIRSTS = re.escape("".join(sorted({name[0] for name in _NAMES})))
_ENDS_ITS_WORD = "(?!(?<=[a-z0-9$¥€£])[a-z0-9]|(?<=[$¥€£]) [0-9])"
_LONG_NAME = any_of(name for name in _NAMES if len(name) > 1)
_SHORT_NAME = f"(?!{NOT_A_UNIT}|分钟)" + any_of(name for name in _NAMES if len(name) == 1)
_UNIT = re.compile(
    f" ?(?=[{_FIRSTS}])(?!马克思|日圆[寂满梦])(?P<unit>{_LONG_NAME}|{_SHORT_NAME}){_ENDS_ITS_WORD}"
)

_TIME_UNIT = "(?:[年月日号天点时周秒]|小时|分钟|星期)"
_TAIL_DIGITS = either(
    "[0-9]{1,2}|(?<! )[0-9]{3}",
    "零?[一二三四五六七八九]|[一二三四五六七八九]{2}|[壹贰叁肆伍陆柒捌玖]",
    "[二三四五六七八九]?十[一二三四五六七八九]?",
)
_TAIL_END = either(
    f"(?=[一两](?:{_TIME_UNIT}|[{_FIRSTS}]))",  # What a price buys, as in 三块五一斤.
    f"(?={TO}[0-9{NUMERALS}]{{1,3}} ?(?P=unit))",  # A range, as in 1米7-1米8.
    f"(?![0-9a-z{NUMERALS}]|[.,:/][0-9]|{TO}[0-9{NUMERALS}]| ?[十百千万亿]| ?{_TIME_UNIT})",
)
_TAIL = re.compile(f"(?<=(?P<unit>.)) ?(?P<digits>{_TAIL_DIGITS}){_TAIL_END}")
_ONE_IN_A_WORD = re.compile("一[起共定直样般下些点旦并律切度]")
_AFTER_PRICE = re.compile(f"起|两[{_FIRSTS}]")  # They look like units: 9块9起, 9块9两件.
_HALF = re.compile(" ?半(?![年天个小夜月价导径岛场决成自]|公[斤里])")
_YEAR = re.compile("19[4-9][0-9]|20[0-3][0-9](?<!2000)")
_NO_NOUN = re.compile(f"{NO_NOUN}| ")


class Amount(NamedTuple):
    numeral: Numeral
    unit: str
    end: int


class Tail(NamedTuple):
    """Digits that follow a unit and count a smaller one, which is left unsaid."""

    digits: str
    end: int


def with_unit(text: str, numeral: Numeral) -> Amount | None:
    match = _UNIT.match(text, numeral.end)
    return Amount(numeral, match["unit"], match.end()) if match else None


def is_year_before_word(text: str, numeral: Numeral, unit_end: int) -> bool:
    """After a year without 年, what looks like a unit mostly starts a word: 2019台东, 2024周杰伦."""
    return bool(_YEAR.fullmatch(numeral.written)) and not _NO_NOUN.match(text, unit_end)


def read_tail(text: str, position: int) -> Tail | None:
    """The end of 三块五, 一米七八 or 9秒58."""
    match = _TAIL.match(text, position)
    if not match or _ONE_IN_A_WORD.match(text, match.start("digits")):
        return None
    if _UNIT.match(text, match.end()) and not _AFTER_PRICE.match(text, match.end()):  # 5元3个
        return None
    return Tail(match["digits"], match.end())


def read_half(text: str, position: int) -> Tail | None:
    """The end of 两斤半."""
    match = _HALF.match(text, position)
    return Tail("5", match.end()) if match else None


def valued(start: int, end: int, label: str, number: Decimal | None, unit: str = "") -> Match:
    if number is None or unit == UNKNOWN:
        return Match(start, end, label)
    return Match(start, end, label, value=f"{decimal(number)} {unit}" if unit else decimal(number))
