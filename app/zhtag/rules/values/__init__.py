"""Dates, times, durations and amounts, read from left to right.

A value is given only when the whole expression, with its neighbours, was understood. `scan` finds where
one may start, and asks the reader of each kind in turn. An amount then gets its sign, and loses its value
if its neighbours show that it is only a part.
"""

import re

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values import dates, money, times
from zhtag.rules.values.amounts import read_amount
from zhtag.rules.values.currencies import with_currencies
from zhtag.rules.values.durations import read_duration, read_half_duration
from zhtag.rules.values.idioms import in_idiom
from zhtag.rules.values.neighbours import checked, drop_shared_scales
from zhtag.rules.values.numerals import NUMERALS, THREE, read_numeral
from zhtag.rules.values.numeric_dates import read_numeric_date
from zhtag.rules.values.patterns import TO, either
from zhtag.rules.values.percentages import read_spelled
from zhtag.rules.values.quantities import read_half_of
from zhtag.rules.values.signs import with_sign

# A run of letters and digits, with the marks inside it: v1.2.3, a@b.cn.
_LATIN = "[0-9a-z][0-9a-z_]*(?:(?:[.:/@%+-]|(?<=[0-9])·(?=[0-9]))[0-9a-z][0-9a-z_]*)*"
_COUNT = f"(?:[0-9]+|[{NUMERALS}]+)"
# The commonest words with 一, which no reader need be asked about.
_ARTICLE = "一(?:[些般样直定起切旦致种位名场次条家张部座句下]|个(?![半多月小钟星礼世季工交自昼亿百千]))"
_NUMERAL = either(
    f"(?=[0-9]){_LATIN}",
    r"(?<![^\n \t:=(<>≤≥为是于约率])\.[0-9]+",
    f"(?!万一|{_ARTICLE})[{NUMERALS}]+",
    THREE,
    "[数上几](?=[十百千万亿])",
)
_NO_VALUE = either(
    "(?:https?://|www\\.)[!-~]+",
    _LATIN,
    f"第 ?{_COUNT}(?:(?:{TO}|、){_COUNT}(?= ?[名位条项章节页集期届轮次天周年个]))?",
    "(?<![系传总])统一|[唯之单逐专万]一(?![十百千万])",
    "双 ?(?:十[一二]|1[12])",
)
_WORD_STARTS = (
    "今昨去明大前后同次翌本当上下这每周星礼年月农阴旧正腊元第凌清早中午傍晚夜深春除端重国劳儿圣情黎黄晨半ap"
)
_STARTS = f"{_WORD_STARTS}{NUMERALS}{money.PREFIX_STARTS}0-9a-z.参数几统唯之单逐专双"
# Where a value may start. If none does, the whole match is passed over, so that none starts inside a number.
_CANDIDATE = re.compile(
    f"(?=[{_STARTS}])"
    + either(
        "[0-9]{3,4}(?: [0-9]{4}){2,4}(?![0-9])",  # The number of a phone or a card.
        f"(?P<numeral>{_NUMERAL})",
        f"(?P<word>(?=[{_WORD_STARTS}])(?={dates.OPENING}|{times.OPENING})(?:[ap]m|.))",
        "(?P<half>半)",
        f"(?P<currency>(?=[{money.PREFIX_STARTS}a-z]){money.PREFIX}(?=\\.?[0-9]|[数几上参]?[{NUMERALS}]))",
        _NO_VALUE,
    )
)
# The label of a numeral that is no value, and is passed over whole.
_NOTHING = ""
# Quick tests that spare most numerals the readers that cannot succeed.
_MAY_BE_NUMERIC_DATE = re.compile("[0-9]{1,4}[-/.][0-9]|[0-9]{8}")
_MAY_BE_DATE = re.compile(
    f"[-0-9o{NUMERALS}~至到、/. 多余前]{{1,16}}[年月日号世季财学赛劳儿假期小长黄前后]|[0-9]{{2,4}}[-/~]"
)
_MAY_BE_TIME = re.compile(f"[-0-9{NUMERALS}~至到、 ]{{1,10}}[:点时ap]")


def scan(plain: Plain) -> list[Match]:
    """The values of `plain.text`, ordered and disjoint."""
    text = plain.text
    values: list[Match] = []
    position = floor = 0  # No value may reach back before `floor`, where the last one ends.
    while candidate := _CANDIDATE.search(text, position):
        position = candidate.end()
        found = _read(plain, candidate)
        if found is None or found.start < floor:
            continue
        position = found.end
        if found.label == _NOTHING:
            position = max(position, candidate.end())
            continue
        if not text[found.start].isascii() and in_idiom(text, found):
            continue
        if found.label not in ("DATE", "TIME"):
            found = _in_context(plain, found, floor)
        if found:
            values.append(found)
            position = floor = found.end
    drop_shared_scales(text, values)
    return list(with_currencies(plain, values))


def _read(plain: Plain, candidate: re.Match[str]) -> Match | None:
    text, start = plain.text, candidate.start()
    match candidate.lastgroup:
        case "numeral":
            return _read_from_numeral(plain, start)
        case "word":
            return dates.read_date(text, start) or times.read_time(text, start)
        case "half":
            return read_half_duration(text, start) or read_half_of(text, start)
        case "currency":
            return money.read_prefixed(text, start)
    return None


def _read_from_numeral(plain: Plain, start: int) -> Match | None:
    text = plain.text
    if _MAY_BE_NUMERIC_DATE.match(text, start) and (found := read_numeric_date(text, start)):
        return found
    if _MAY_BE_DATE.match(text, start) and (found := dates.read_date(text, start)):
        return found
    if _MAY_BE_TIME.match(text, start) and (found := times.read_time(text, start)):
        return found
    if not text[start].isascii() and (found := read_spelled(text, start)):
        return found
    numeral = read_numeral(text, start)
    if numeral is None:
        return None
    found = read_duration(text, numeral) or read_amount(plain, numeral)
    return found or Match(start, numeral.end, _NOTHING)


def _in_context(plain: Plain, amount: Match, floor: int) -> Match | None:
    found = checked(plain.text, amount)
    return found if found.label == "DURATION" else with_sign(plain, found, floor)
