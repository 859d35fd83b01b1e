"""Dates in digits alone, such as 2024-03-05."""

import re
from datetime import date, datetime

from zhtag.rules.match import Match
from zhtag.rules.values.patterns import Before

LIKELY = re.compile("[0-9]{1,4}[-/.][0-9]|[0-9]{8}")

_YEAR = "(?P<year>[12][0-9]{3})"
_MONTH = "(?P<month>1[0-2]|0?[1-9])"
_DAY = "(?P<day>3[01]|[12][0-9]|0?[1-9])"
_END = r"(?![0-9a-z%]|[./-][0-9]| ?(?:[元万亿块股]|[美港欧日]元))"

_CLOCK = r"(?P<clock>t[0-9]{2}:[0-9:.]{2,15}(?<!\.)(?:z|[+-][0-9]{2}:?[0-9]{2})?)"
_UNTIL = "(?P<until>-(?:[12][0-9]{3}[-/.])?(?:[0-9]{1,2}[-/.])?[0-9]{1,2})"
_YEAR_FIRST = re.compile(f"{_YEAR}(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}(?:{_CLOCK}|{_UNTIL}|[日号])?{_END}")
_MONTH_ALONE = re.compile(f"(?P<year>(?:19|20)[0-9]{{2}})[-/](?P<month>1[0-2]|0[1-9]){_END}")
_RUN_TOGETHER = re.compile(
    f"(?P<year>19[4-9][0-9]|20[0-4][0-9])(?P<month>1[0-2]|0[1-9])(?P<day>3[01]|[12][0-9]|0[1-9]){_END}"
)
_NOT_A_DATE = Before("[号码][:是为]?", "qq:?|电话:?|金额[:是为]?")
_YEAR_LAST = re.compile(rf"([0-3]?[0-9])([-/.])([0-3]?[0-9])\2((?:19|20)[0-9]{{2}}){_END}")


def read_date(text: str, start: int) -> Match | None:
    if match := _YEAR_FIRST.match(text, start):
        value = None if match["until"] else _day(match)
        if value and match["clock"]:
            value = _timestamp(value + match["clock"].upper())
    elif match := _MONTH_ALONE.match(text, start):
        year, month = int(match["year"]), int(match["month"])
        may_be_two_years = month == (year + 1) % 100  # 2011-12
        value = None if may_be_two_years else iso(year, month)
    elif (match := _RUN_TOGETHER.match(text, start)) and not _NOT_A_DATE.at(text, start):
        value = _day(match)
    elif match := _YEAR_LAST.match(text, start):
        one, other, year = map(int, match.group(1, 3, 4))
        readings = {iso(year, one, other), iso(year, other, one)} - {None}
        if not readings:
            return None
        value = readings.pop() if len(readings) == 1 else None
    else:
        return None
    return Match(start, match.end(), "DATE", value=value)


def iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    """None if there is no such day."""
    try:
        written = date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return None
    if month is None:
        return written[:4]
    return written[:7] if day is None else written


def _day(match: re.Match[str]) -> str | None:
    return iso(int(match["year"]), int(match["month"]), int(match["day"]))


def _timestamp(written: str) -> str | None:
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return None
    return written
