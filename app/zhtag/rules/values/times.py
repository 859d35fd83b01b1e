"""Times of day."""

import re
from typing import NamedTuple

from zhtag.rules.match import Match
from zhtag.rules.values.arithmetic import evaluate
from zhtag.rules.values.clock import PERIOD, Clock
from zhtag.rules.values.numerals import DIGITS, NUMERALS
from zhtag.rules.values.patterns import IN_CLAUSE, TO, After, Before, either

# How a time may start without a numeral.
OPENING = either(
    f"(?![ap]m){PERIOD}", "(?<![a-z])[ap]m(?= ?[0-9]{1,2}:)", "[早晚晨夜](?= ?[0-9五六七八九十])"
)
_PERIOD = f"(?:(?P<period>{OPENING})(?:的|大?约)? ?)?"

_HOUR = "(?:2[0-4]|[01]?[0-9])"
_SIXTY = "[0-5][0-9]"
_AM_OR_PM = r"(?P<half>[ap])\.?m(?![a-z])"
_MINUTES = rf":(?P<minute>{_SIXTY})(?::(?P<second>{_SIXTY})(?P<fraction>\.[0-9]{{1,6}})?)?"
_DIGITAL = re.compile(
    rf"{_PERIOD}(?P<hour>{_HOUR})(?:{_MINUTES}|(?= ?[ap]\.?m(?![a-z])))"
    f"(?:-(?P<until>{_HOUR}(?::{_SIXTY}){{1,2}}))?"
    rf"(?: ?{_AM_OR_PM}| (?P<later>上午|下午)(?! ?[0-9一-鿿]))?分?(?![0-9a-z]|[.:][0-9])"
)
# Scores, ratios, verses and lengths of time are written like a time.
_NO_TIME_BEFORE = Before(
    f"(?:比分|比例|比值|配比|配速|成绩|[用耗]时|时长|片长|[纪记]录|福音){IN_CLAUSE}{{0,2}}", "局"
)
_NO_TIME_AFTER = After(
    "战胜|击败|获胜|领先|落后|不敌|战平|逆转|险?胜|[大完]胜|[惜告]?负|的?比[例分]|稀释|屏|的成绩|完赛"
)

_SPOKEN_HOUR = either(_HOUR, "二十[一二三四]?", "十[一二三四五六七八九]?", "[零〇一二两三四五六七八九]")
_SPOKEN_SIXTY = either("[0-5]?[0-9]", "[二三四五]?十[一二三四五六七八九]?", "[零〇]?[一二两三四五六七八九]")
_FIRST_OF_TWO = either(f"{_SPOKEN_HOUR}(?:{TO}|、)", "[一两三四五六七八](?=[两三四五六七八九]点)")
_COUNTS_NOTHING = f"(?![0-9a-z{NUMERALS}%.]| ?[个元块人名位公米倍次岁度秒分万亿%多几])"
_AFTER_THE_HOUR = either(
    "(?P<quarters>半|[一三13] ?刻)",
    "(?P<rough>多钟?|许|几)",
    "钟|整(?![个体理改])",
    f"差 ?(?:(?P<early>{_SPOKEN_SIXTY}) ?分|(?P<quarter_to>一刻))",
    f"[过零]?? ?(?P<minute>{_SPOKEN_SIXTY})"
    + either(
        f" ?分(?!钟|之[^前后间])(?: ?(?P<second>{_SPOKEN_SIXTY}) ?秒)?(?P<about>[多许])?",
        # Without 分, one Chinese digit is a decimal.
        f"(?<=[0-9十零〇].|.十){_COUNTS_NOTHING}",
    ),
)
_SPOKEN = re.compile(
    f"{_PERIOD}(?P<first>{_FIRST_OF_TWO})?(?P<hour>{_SPOKEN_HOUR}) ?"
    f"(?P<mark>点(?![击赞评])|时(?![间候代期刻尚速]))(?P<rest>{_AFTER_THE_HOUR})?"
)
_QUARTERS = {"一": 15, "1": 15, "半": 30, "三": 45, "3": 45}
_DECIMAL = re.compile(f"点(?:[{DIGITS}](?![十刻分])|几|[{DIGITS}]{{2,}}[^分十])")
# What is left of a time that was not read to its end: 下午三点五, 8点30多, 十点半多.
_LEFT_OVER = re.compile(
    either(
        f" ?[0-9{DIGITS}十]{{1,3}} ?(?:[多几]|分(?![钟之]))",
        f"[0-9{DIGITS}十]{{1,3}}(?![一-鿿0-9a-z %.])",
        "差|多(?![地名家位个人处国项次])",
    )
)
_MINUTES_TO = Before(f"差 ?(?:{_SPOKEN_SIXTY} ?分|一刻)", reach=8)

# Without a period or minutes, 三点 is as often "three points" as three o'clock.
_POINTS_BEFORE = Before("[这那有几哪述出涨跌升降了]", "[以如]下", "以上")
_POINTS_AFTER = After(
    "建议|意见|要求|原因|理由|希望|看法|体会|启示|主张|共识|问题|内容|不同|计划|伤害|优|缺|好|式|水|一线|之间|[:。]"
)
_CLOCK_BEFORE = Before("[天日号晚早到至从在自于~-]", "[周期拜][一二三四五六]", "时间")
_CLOCK_AFTER = After(
    "[到至~-]|[之以]?[前后]|左右|开|出发|起|止|准时|[上下][班课单]|见|才|就|了|的|关门|睡|吃|集合|结束|发布"
)
_NO_WORD_AFTER = re.compile("(?! ?[一-鿿])")
_CONDITION = Before("[=<>≤≥为取]", "[等大小]于")  # 当x=5时

_PERIOD_ALONE = re.compile(
    either(
        f"(?:(?<=[天日号])|(?<=[周期拜][一二三四五六末]))(?![ap]m){PERIOD}",
        "(?<![如至说证])[今明昨][晚早夜晨]上?",
    )
)
# The last part of the day that the sentence named, unless another day has begun since.
_EARLIER_PERIOD = Before(f"(?P<period>{OPENING})(?:(?!{PERIOD})[^\n。;!?日天]){{0,24}}", reach=28)
_TO = re.compile(TO)


class _Written(NamedTuple):
    match: re.Match[str]
    period: str | None
    clock: Clock | None  # As written. None if it is rough.


def read_time(text: str, start: int) -> Match | None:
    written = _read(text, start)
    if written is None:
        alone = _PERIOD_ALONE.match(text, start)
        return Match(start, alone.end(), "TIME") if alone else None
    if written.match.re is _DIGITAL and written.match["until"]:
        value = _interval(written)
    else:
        clock = _resolved(text, written)
        value = clock.iso() if clock else None
    return Match(start, written.match.end(), "TIME", value=value)


def _read(text: str, start: int) -> _Written | None:
    if match := _DIGITAL.match(text, start):
        period = f"{match['half']}m" if match["half"] else match["period"] or match["later"]
        if not period and (_NO_TIME_BEFORE.at(text, start) or _NO_TIME_AFTER.at(text, match.end())):
            return None
        clock = Clock(int(match["hour"]), int(match["minute"] or 0))
        if match["second"]:
            clock = clock._replace(second=int(match["second"]), fraction=match["fraction"] or "")
        return _Written(match, period, clock)
    match = _SPOKEN.match(text, start)
    if not match or not _is_clock(text, match):
        return None
    is_rough = any(match.group("first", "rough", "about"))
    is_cut = _LEFT_OVER.match(text, match.end()) or _MINUTES_TO.at(text, start)
    return _Written(match, match["period"], None if is_rough or is_cut else _spoken_clock(match))


def _is_clock(text: str, match: re.Match[str]) -> bool:
    start, end, hour = match.start(), match.end(), match["hour"]
    if hour == "一" and (match["rough"] or not match["rest"]):  # "A little."
        return bool(match["period"]) and not text.startswith(tuple("都也儿点"), end)
    if match["period"]:
        return True
    if _DECIMAL.match(text, match.start("mark")) and not (match["rest"] or "").endswith(("分", "秒")):
        # 十点零五 is a time, and 三点零五米 is not.
        return bool(match["minute"]) and bool(_NO_WORD_AFTER.match(text, end) or _CLOCK_AFTER.at(text, end))
    if match["rest"]:
        return True
    if match["mark"] == "时":
        is_hour = hour.isascii() or hour == "零" or text.endswith("日", 0, start)
        return is_hour and not _CONDITION.at(text, start)
    if _POINTS_AFTER.at(text, end):
        return False
    if _CLOCK_BEFORE.at(text, start):
        return True
    if _POINTS_BEFORE.at(text, start):
        return False
    return hour not in "二两三四" or bool(_CLOCK_AFTER.at(text, end))


def _count(written: str) -> int:
    return int(evaluate(written.lstrip("零〇") or "0") or 0)


def _spoken_clock(match: re.Match[str]) -> Clock:
    minute = _QUARTERS[match["quarters"][0]] if match["quarters"] else _count(match["minute"] or "0")
    return Clock(_count(match["hour"]), minute, _count(match["second"]) if match["second"] else None)


def _resolved(text: str, written: _Written) -> Clock | None:
    """The time on the 24-hour clock, if the text fixes it."""
    if written.clock is None:
        return None
    if written.period:
        clock = written.clock.within(written.period)
    else:
        clock = _without_period(text, written.match, written.clock)
    match = written.match
    if clock and match.re is _SPOKEN and (match["early"] or match["quarter_to"]):
        return clock.less(_count(match["early"] or "15"))
    return clock


def _without_period(text: str, match: re.Match[str], clock: Clock) -> Clock | None:
    is_on_dial = 1 <= clock.hour <= 12 and not match["hour"].startswith("0")
    if is_on_dial and (earlier := _EARLIER_PERIOD.at(text, match.start())):
        first = _read(text, earlier.start())
        if first and first.period and _TO.fullmatch(text, first.match.end(), match.start()):
            opening = first.clock and first.clock.within(first.period)  # 下午2:30到4:00
            return clock.following(opening) if opening else None
        if clock.within(earlier["period"]) != clock:
            return None
    if match.re is _DIGITAL:
        # 9:30 is on the 24-hour clock, but 3:30 is more likely in the afternoon.
        return None if is_on_dial and clock.hour <= 6 and clock.second is None else clock
    if is_on_dial and match["mark"] == "点":
        return None
    return clock if match["rest"] or _is_set_off_as_time(text, match) else None


def _is_set_off_as_time(text: str, match: re.Match[str]) -> bool:
    """Unlike the 14点 of 14点备忘录."""
    start, end = match.span()
    return bool(
        _CLOCK_BEFORE.at(text, start) or _CLOCK_AFTER.at(text, end) or _NO_WORD_AFTER.match(text, end)
    )


def _interval(written: _Written) -> str | None:
    """9:00-18:00 or 下午2:00-4:00."""
    match, first = written.match, written.clock
    hour, minute, *second = map(int, match["until"].split(":"))
    last: Clock | None = Clock(hour, minute, second[0] if second else None)
    if (
        first is None or last is None or match["half"] or match["later"]
    ):  # Which end "pm" holds for is a guess.
        return None
    is_24_hour = max(first.hour, last.hour) > 12 or match["hour"][0] == "0" or match["until"][0] == "0"
    if written.period:
        first = first.within(written.period)
        if first and 1 <= last.hour <= 12 and match["until"][0] != "0":
            last = last.following(first)
    elif not is_24_hour and (last[:2] <= first[:2] or _without_period(match.string, match, first) is None):
        return None
    opening, closing = first and first.iso(), last and last.iso()
    return f"{opening}/{closing}" if opening and closing else None
