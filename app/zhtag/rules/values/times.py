"""Times of day, placed on the 24-hour clock by their own words or by those before them."""

import re

from zhtag.rules.match import Match
from zhtag.rules.values.clock import PERIOD, Clock
from zhtag.rules.values.patterns import TO, Before, either
from zhtag.rules.values.written_times import OPENING, Written, read_written

_AFTER_A_DAY = "(?:(?<=[天日号])|(?<=[周期拜][一二三四五六末]))"
_PERIOD_ALONE = re.compile(either(f"{_AFTER_A_DAY}(?![ap]m){PERIOD}", "(?<![如至说证])[今明昨][晚早夜晨]上?"))
# The last part of the day that the sentence named, unless another day has begun since.
_EARLIER_PERIOD = Before(f"(?P<period>{OPENING})(?:(?!{PERIOD})[^\n。;!?日天]){{0,24}}", reach=28)
_TO = re.compile(TO)


def read_time(text: str, start: int) -> Match | None:
    written = read_written(text, start)
    if written is None:
        alone = _PERIOD_ALONE.match(text, start)
        return Match(start, alone.end(), "TIME") if alone else None
    if written.until:
        value = _interval(text, start, written, written.until)
    else:
        clock = _placed(text, start, written)
        value = clock.iso() if clock else None
    return Match(start, written.end, "TIME", value=value)


def _placed(text: str, start: int, written: Written) -> Clock | None:
    """The time on the 24-hour clock, if the text fixes it."""
    if written.clock is None:
        return None
    if written.period:
        clock = written.clock.within(written.period)
    else:
        clock = _placed_by_neighbours(text, start, written, written.clock)
    return clock.less(written.minutes_early) if clock and written.minutes_early else clock


def _placed_by_neighbours(text: str, start: int, written: Written, clock: Clock) -> Clock | None:
    if _may_be_on_dial(written) and (earlier := _EARLIER_PERIOD.at(text, start)):
        first = read_written(text, earlier.start())
        if first and first.period and _TO.fullmatch(text, first.end, start):  # 下午2:30到4:00
            opening = _placed(text, earlier.start(), first)
            return clock.following(opening) if opening else None
        if clock.within(earlier["period"]) != clock:  # 晚上的会8:30开始
            return None
    return clock if written.is_24_hour else None


def _may_be_on_dial(written: Written) -> bool:
    return written.clock is not None and 1 <= written.clock.hour <= 12 and not written.is_padded


def _interval(text: str, start: int, first: Written, last: Written) -> str | None:
    if first.period or (_may_be_on_dial(first) and _may_be_on_dial(last)):
        opening = _placed(text, start, first)
    else:  # One end of 6:00-22:00 shows that both are on the 24-hour clock.
        opening = first.clock
    closing = last.clock
    if opening is None or closing is None:
        return None
    if first.period and _may_be_on_dial(last):  # 下午2:00-4:00
        closing = closing.following(opening)
    elif _may_be_on_dial(first) and _may_be_on_dial(last) and closing.minutes <= opening.minutes:  # 9:00-5:00
        return None
    opens, closes = opening.iso(), closing.iso() if closing else None
    return f"{opens}/{closes}" if opens and closes else None
