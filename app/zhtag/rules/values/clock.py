"""A time as it was written, and its place on the 24-hour clock."""

import re
from typing import NamedTuple

from zhtag.rules.values.patterns import either

# The parts of the day, and the hours from 0 to 30 that each may hold. Those past 24 are of the next day.
_PERIODS = {
    "凌晨": range(0, 8),
    "清晨|早晨|早上|早间|上午|黎明|清早|[今明昨][早晨]": range(1, 13),
    "am": range(12),
    "中午|正午|午间": range(10, 15),
    "午后|下午|傍晚|黄昏": range(12, 22),
    "深夜|半夜|午夜|夜里|夜间": range(19, 31),
    "晚上|晚间|夜晚|[今明昨当每][晚夜]上?": range(17, 28),
    "pm": range(12, 24),
}
_HOURS = [(re.compile(names), hours) for names, hours in _PERIODS.items()]
PERIOD = either(*_PERIODS)
# These stand for a part of the day only before an hour.
SHORT_PERIODS = {"早": "早上", "晨": "早上", "晚": "晚上", "夜": "夜里"}

_DAY = 24 * 60


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    second: int | None = None
    fraction: str = ""  # Of a second, with its point.

    @property
    def minutes(self) -> int:
        """Since midnight."""
        return self.hour * 60 + self.minute

    def iso(self) -> str | None:
        if self.hour == 24 and (self.minute or self.second):
            return None
        seconds = "" if self.second is None else f":{self.second:02}{self.fraction}"
        return f"{self.hour:02}:{self.minute:02}{seconds}"

    def within(self, period: str) -> "Clock | None":
        """The time that this is in a part of the day. None if it cannot be, as in 早上13点."""
        period = SHORT_PERIODS.get(period, period)
        hours = next(hours for names, hours in _HOURS if names.fullmatch(period))
        if not 1 <= self.hour <= 12:  # It is on the 24-hour clock already.
            return self if any(hour % 24 == self.hour % 24 for hour in hours) else None
        for hour in hours:
            if hour % 12 == self.hour % 12:
                return self._replace(hour=hour % 24)
        return None

    def following(self, earlier: "Clock") -> "Clock | None":
        """The first time after `earlier` at which a 12-hour dial shows this."""
        wait = (self.minutes - earlier.minutes) % (_DAY // 2)
        hour = (earlier.minutes + wait) % _DAY // 60
        return self._replace(hour=hour) if wait else None

    def less(self, minutes: int) -> "Clock":
        hour, minute = divmod((self.minutes - minutes) % _DAY, 60)
        return Clock(hour, minute)
