"""Dates, times, durations and amounts, read from left to right.

A value is given only when the whole expression, with its neighbours, was understood. `scan` finds where
one may start, and asks the reader of each kind in turn. An amount then gets its sign, and loses its value
if its neighbours show that it is only a part.
"""

import re

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values import dates, money, numeric_dates, times, written_times
from zhtag.rules.values.by_unit import read_amount
from zhtag.rules.values.candidates import CANDIDATE
from zhtag.rules.values.compounds import read_numeral
from zhtag.rules.values.currencies import with_currencies
from zhtag.rules.values.durations import read_duration, read_half_duration
from zhtag.rules.values.idioms import in_idiom
from zhtag.rules.values.neighbours import checked, drop_shared_scales
from zhtag.rules.values.percentages import read_spelled
from zhtag.rules.values.quantities import read_half_of
from zhtag.rules.values.signs import with_sign

# The label of a numeral that is no value, and is passed over whole.
_NOTHING = ""


def scan(plain: Plain) -> list[Match]:
    """The values of `plain.text`, ordered and disjoint."""
    text = plain.text
    values: list[Match] = []
    position = floor = 0  # No value may reach back before `floor`, where the last one ends.
    while candidate := CANDIDATE.search(text, position):
        position = candidate.end()
        found = _read(plain, candidate)
        if found is None or found.start < floor:
            continue
        if found.label == _NOTHING:
            position = max(position, found.end)
            continue
        position = found.end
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
    """Each `LIKELY` is a quick test, which spares most numerals a reader that cannot succeed."""
    text = plain.text
    if numeric_dates.LIKELY.match(text, start) and (found := numeric_dates.read_date(text, start)):
        return found
    if dates.LIKELY.match(text, start) and (found := dates.read_date(text, start)):
        return found
    if written_times.LIKELY.match(text, start) and (found := times.read_time(text, start)):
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
