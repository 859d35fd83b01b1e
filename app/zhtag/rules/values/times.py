"""Times of day."""

import re

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.numerals import NUMERALS, TO, exact

_MORNING = "凌晨|清晨|早晨|早上|早间|上午|[今明昨][早晨]"
_AFTERNOON = "中午|正午|午后|下午|傍晚"
_NIGHT = "晚上|晚间|夜里|夜间|深夜|半夜|午夜|[今明昨当][晚夜]上?"
_HOUR = "(?:2[0-4]|[01]?[0-9]|二十[一二三四]?|十[一二三四五六七八九]?|[零一二两三四五六七八九])"
_SIXTY = "(?:[0-5]?[0-9]|[二三四五]?十[一二三四五六七八九]?|[零〇]?[一二三四五六七八九])"

# How a time may start without a numeral.
OPENING = f"{_MORNING}|{_AFTERNOON}|{_NIGHT}|[早晚](?=[0-9五六七八九十])"

_PERIOD = f"(?:(?P<period>{OPENING})的? ?)?"
_HALF = r"(?: ?(?P<half>[ap])\.?m(?![a-z]))?"
_DIGITAL = re.compile(
    rf"{_PERIOD}(?P<hour>2[0-4]|[01]?[0-9])(?::(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9])(?:\.[0-9]{{1,6}})?)?"
    rf"|(?= ?[ap]m(?![a-z])))(?P<until>-(?:2[0-4]|[01]?[0-9])(?::[0-5][0-9]){{1,2}})?{_HALF}分?"
    r"(?![0-9a-z]|[.:][0-9]| ?(?:战胜|击败|获胜|领先|落后|不敌|[大险完]?胜|[惜告]?负|的比))"
)
_SPOKEN = re.compile(
    rf"{_PERIOD}(?P<until>{_HOUR}{TO}|[一两三四五六七八](?=[两三四五六七八九]点))?(?P<hour>{_HOUR}) ?"
    r"(?P<mark>点(?![击赞评])|时(?![间候代期刻尚速]))"
    rf"(?P<rest>(?P<quarters>半|[一三13]刻)|钟|整(?![个体理改])|(?P<rough>多钟?|许)"
    rf"|差(?:(?P<early>{_SIXTY})分|一刻)"
    rf"|过? ?(?P<minute>{_SIXTY})(?: ?分(?![钟之])(?: ?(?P<second>{_SIXTY}) ?秒)?"
    rf"|(?<=[0-9十零〇].|.十)(?![0-9a-z{NUMERALS}%.个元块人公米倍次岁度秒分])))?"
)
_QUARTERS = {"一刻": 15, "1刻": 15, "半": 30, "三刻": 45, "3刻": 45}
_DECIMAL = re.compile("点[零〇一二三四五六七八九](?![十刻分])")
# Without a period or minutes, 三点 is as often "three points" as three o'clock.
_POINTS_BEFORE = re.compile("(?<=[这那有几哪述出涨跌升降了])|(?<=[以如]下)|(?<=以上)")
_POINTS_AFTER = re.compile(
    "建议|意见|要求|原因|理由|希望|看法|体会|启示|主张|共识|问题|内容|不同|优|缺|好|式|水|一线|之间|[:。]"
)
_CLOCK_BEFORE = re.compile("(?<=[天日号晚早到至从在])|(?<=[周期拜][一二三四五六])")
_CLOCK_AFTER = re.compile(
    "[到至~-]|[之以]?[前后]|左右|开|出发|起|准时|[上下][班课单]|见|才|就|了|的|关门|睡|吃|集合|结束"
)
_PERIOD_ALONE = re.compile(
    f"(?:(?<=[天日号])|(?<=[周期拜][一二三四五六末]))(?:{_MORNING}|{_AFTERNOON}|{_NIGHT})|(?<![如至说证])[今明昨][晚早夜晨]上?"
)


def read_time(plain: Plain, start: int) -> Match | None:
    text = plain.text
    if match := _DIGITAL.match(text, start):
        return Match(*match.span(), "TIME", value=_digital_value(match))
    if (match := _SPOKEN.match(text, start)) and _is_clock(match):
        return Match(*match.span(), "TIME", value=_spoken_value(match))
    if match := _PERIOD_ALONE.match(text, start):
        return Match(*match.span(), "TIME")
    return None


def _is_clock(match: re.Match[str]) -> bool:
    text, (start, end), hour = match.string, match.span(), match["hour"]
    if hour == "一" and (match["rough"] or not match["rest"]):  # "A little."
        return bool(match["period"]) and not text.startswith(tuple("都也儿点"), end)
    if match["period"] or match["rest"]:
        return True
    if match["mark"] == "时":
        return hour.isascii() or hour == "零" or text.endswith("日", 0, start)
    if _DECIMAL.match(text, end - 1):
        return False
    if _CLOCK_BEFORE.match(text, start) and not _POINTS_AFTER.match(text, end):
        return True
    if _POINTS_BEFORE.match(text, start) or _POINTS_AFTER.match(text, end):
        return False
    return hour not in "二两三四" or bool(_CLOCK_AFTER.match(text, end))


def _digital_value(match: re.Match[str]) -> str | None:
    period = {"a": "凌晨", "p": "下午"}.get(match["half"], match["period"])
    first = _iso(period, *(int(each) for each in match.group("hour", "minute", "second") if each))
    if not match["until"]:
        return first
    # Which end a period such as 下午 holds for is a guess.
    last = _iso(None, *map(int, match["until"][1:].split(":")))
    return f"{first}/{last}" if first and last and not period else None


def _spoken_value(match: re.Match[str]) -> str | None:
    hour = _count(match["hour"])
    on_dial = 1 <= hour <= 12 and match["mark"] == "点" and not match["period"] and match["hour"][0] != "0"
    if on_dial or match["until"] or match["rough"]:
        return None
    if (match["rest"] or "").startswith("差"):
        full = int((_iso(match["period"], hour) or "00")[:2])
        return _iso(None, *divmod((full * 60 - _count(match["early"] or "15")) % (24 * 60), 60))
    minute = _QUARTERS.get(match["quarters"]) or _count(match["minute"] or "0")
    return _iso(match["period"], hour, minute, _count(match["second"]) if match["second"] else None)


def _count(written: str) -> int:
    return int(exact(written.lstrip("零〇") or "0") or 0)


def _iso(period: str | None, hour: int, minute: int = 0, second: int | None = None) -> str | None:
    if period and 1 <= hour <= 12:
        if re.fullmatch(_AFTERNOON, period):
            hour += 12 if hour < 10 or (hour < 12 and period == "下午") else 0
        elif "晚" in period or "夜" in period:
            hour = 0 if hour == 12 else hour + 12 if hour > 4 else hour
        elif period == "凌晨":
            hour %= 12
    if hour == 24 and (minute or second):
        return None
    return f"{hour:02}:{minute:02}" + ("" if second is None else f":{second:02}")
