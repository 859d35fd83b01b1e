"""A time of day as it is written, in digits (15:30) or as it is spoken (下午三点半)."""

import re
from typing import NamedTuple

from zhtag.rules.values.arithmetic import evaluate
from zhtag.rules.values.clock import PERIOD, Clock
from zhtag.rules.values.numerals import DIGITS, NUMERALS
from zhtag.rules.values.patterns import IN_CLAUSE, TO, After, Before, either

# How a time may start without a numeral.
OPENING = either(
    f"(?![ap]m){PERIOD}",
    "(?<![a-z])[ap]m(?= ?[0-9]{1,2}:)",  # But not PM2.5.
    "[早晚晨夜](?= ?[0-9五六七八九十])",
)
# How one may start with a numeral.
LIKELY = re.compile(f"[-0-9{NUMERALS}~至到、 ]{{1,10}}[:点时ap]")

_PERIOD = f"(?:(?P<period>{OPENING})(?:的|大?约)? ?)?"

_HOUR = "(?:2[0-4]|[01]?[0-9])"
_SIXTY = "[0-5][0-9]"
_LATER_PERIOD = r"(?P<later> ?[ap]\.?m(?![a-z])| [上下]午(?! ?[0-9一-鿿]))"
_MINUTES = rf":(?P<minute>{_SIXTY})(?::(?P<second>{_SIXTY})(?P<fraction>\.[0-9]{{1,6}})?)?"
_DIGITAL = re.compile(
    rf"{_PERIOD}(?P<hour>{_HOUR})(?:{_MINUTES}|(?= ?[ap]\.?m(?![a-z])))"
    f"(?:-(?P<until>{_HOUR}(?::{_SIXTY}){{1,2}}))?"
    f"(?:{_LATER_PERIOD})?分?(?![0-9a-z]|[.:][0-9])"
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


class Written(NamedTuple):
    end: int
    period: str | None  # The part of the day, such as 下午.
    clock: Clock | None  # With the hour as it stands. None if the time is rough.
    is_24_hour: bool  # Whether `clock` stands as it is, when no part of the day is named.
    is_padded: bool = False  # 04:00 is never in the afternoon.
    minutes_early: int = 0  # The five of 八点差五分.
    until: "Written | None" = None  # The end of 9:00-18:00.


def read_written(text: str, start: int) -> Written | None:
    if match := _DIGITAL.match(text, start):
        return _digital(text, match)
    match = _SPOKEN.match(text, start)
    return _spoken(text, match) if match and _is_clock(text, match) else None


def _digital(text: str, match: re.Match[str]) -> Written | None:
    start, end = match.span()
    later = (match["later"] or "").strip().replace(".", "")
    period = later or match["period"]
    if not period and (_NO_TIME_BEFORE.at(text, start) or _NO_TIME_AFTER.at(text, end)):
        return None
    clock = Clock(int(match["hour"]), int(match["minute"] or 0))
    if match["second"]:
        clock = clock._replace(second=int(match["second"]), fraction=match["fraction"] or "")
    first = _on_clock(end, clock, match["hour"])._replace(period=period)
    if not match["until"]:
        return first
    if later:  # Which end of 2:00-4:00pm it holds for is a guess.
        return first._replace(clock=None)
    hour, minute, *second = map(int, match["until"].split(":"))
    last = Clock(hour, minute, second[0] if second else None)
    return first._replace(until=_on_clock(end, last, match["until"]))


def _on_clock(end: int, clock: Clock, digits: str) -> Written:
    is_padded = digits.startswith("0")
    # 9:30 is on the 24-hour clock, but 3:30 is more likely in the afternoon.
    is_24_hour = is_padded or clock.hour > 6 or clock.second is not None
    return Written(end, None, clock, is_24_hour, is_padded)


def _spoken(text: str, match: re.Match[str]) -> Written:
    start, end = match.span()
    is_rough = any(match.group("first", "rough", "about"))
    if is_rough or _LEFT_OVER.match(text, end) or _MINUTES_TO.at(text, start):
        return Written(end, match["period"], None, is_24_hour=False)

    minute = _QUARTERS[match["quarters"][0]] if match["quarters"] else _count(match["minute"] or "0")
    second = _count(match["second"]) if match["second"] else None
    clock = Clock(_count(match["hour"]), minute, second)
    early = 15 if match["quarter_to"] else _count(match["early"] or "0")

    is_padded = match["hour"].startswith("0")
    is_on_dial = match["mark"] == "点" and 1 <= clock.hour <= 12 and not is_padded
    # The 14点 of 14点备忘录 has neither minutes nor the neighbours of a time.
    is_sure = match["rest"] or _CLOCK_BEFORE.at(text, start) or _stops_like_time(text, end)
    return Written(end, match["period"], clock, bool(is_sure) and not is_on_dial, is_padded, early)


def _stops_like_time(text: str, end: int) -> bool:
    return bool(_NO_WORD_AFTER.match(text, end) or _CLOCK_AFTER.at(text, end))


def _is_clock(text: str, match: re.Match[str]) -> bool:
    start, end, hour = match.start(), match.end(), match["hour"]
    if hour == "一" and (match["rough"] or not match["rest"]):  # "A little."
        return bool(match["period"]) and not text.startswith(tuple("都也儿点"), end)
    if match["period"]:
        return True
    if _DECIMAL.match(text, match.start("mark")) and not (match["rest"] or "").endswith(("分", "秒")):
        # 十点零五 is a time, and 三点零五米 is not.
        return bool(match["minute"]) and _stops_like_time(text, end)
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
