"""Lengths of time."""

import re
from decimal import Decimal

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.numerals import EXACT, NUMBER, TO, decimal, exact, is_number

_YEARS, _MONTHS, _WEEKS, _DAYS, _HOURS, _MINUTES, _SECONDS = range(7)
# Each unit's field in ISO 8601, and how many of that it holds. Working days have no fixed length.
_UNITS: dict[str, tuple[int, str | None]] = {
    "世纪": (_YEARS, "100"),
    "年": (_YEARS, "1"),
    "季度": (_MONTHS, "3"),
    "月": (_MONTHS, "1"),
    **dict.fromkeys(("周", "星期", "礼拜"), (_WEEKS, "1")),
    **dict.fromkeys(("天", "日", "自然日", "昼夜"), (_DAYS, "1")),
    **dict.fromkeys(("工作日", "交易日"), (_DAYS, None)),
    **dict.fromkeys(("小时", "钟头", "h"), (_HOURS, "1")),
    "刻钟": (_MINUTES, "15"),
    **dict.fromkeys(("分钟", "分", "min"), (_MINUTES, "1")),
    **dict.fromkeys(("秒钟", "秒"), (_SECONDS, "1")),
    **dict.fromkeys(("毫秒", "ms"), (_SECONDS, "0.001")),
}
_CARRIES = {_YEARS: 12, _HOURS: 60, _MINUTES: 60}
_PART = re.compile(
    rf"(?:(?P<number>{NUMBER})(?:{TO}(?P<last>{NUMBER}))? ?|(?=半))(?P<counter>个?[半多]?个?多?)"
    r"(?P<unit>(?<=[个半多])(?:月|世纪|季度|钟头)|年(?![级代度轻龄])|周(?![年岁期边围])|星期|礼拜|天(?![使然线王空下堂])"
    r"|[工交自][作易然]日|日(?![元圆币本])|昼夜|小时|刻钟|分钟|分(?![之别析])|秒钟?|毫秒|h(?=[0-9]{1,2}min)|(?:h|min|ms)(?![a-z0-9]))"
    r"(?P<half>(?<=[年天时分])半(?![年天个小夜价导]))?"
)
# 这一天 and 新的一年 point at a time, and measure none.
_POINTING = re.compile("(?<=[这那某哪每同前后上下新])|(?<=新的)|(?<=有)(?<![还只仅已]有)(?=一天)")


def read_duration(plain: Plain, start: int) -> Match | None:
    text = plain.text
    parts: list[re.Match[str]] = []
    part = _PART.match(text, start)
    while part and _follows(part, parts[-1] if parts else None):
        parts.append(part)
        part = _PART.match(text, part.end() + text.startswith(("零", "又"), part.end()))
    if not parts or (len(parts) == 1 and not _stands_alone(parts[0])):
        return None
    return Match(start, parts[-1].end(), "DURATION", value=_iso(parts))


def _follows(part: re.Match[str], previous: re.Match[str] | None) -> bool:
    if part["unit"] not in _UNITS or not all(is_number(n) for n in part.group("number", "last") if n):
        return False
    if previous is None:
        return True
    # In 一天八小时 and 一周三天, the second is a rate.
    step = _UNITS[previous["unit"]][0], _UNITS[part["unit"]][0]
    if step in ((_WEEKS, _DAYS), (_DAYS, _HOURS)):
        return part.start() > previous.end() or previous["number"] != "一"
    return step in ((_YEARS, _MONTHS), (_MONTHS, _DAYS), (_HOURS, _MINUTES), (_MINUTES, _SECONDS))


def _stands_alone(part: re.Match[str]) -> bool:
    number = part["number"] or ""
    if part["unit"] == "分":  # Marks, cents, or "very".
        return bool(part["half"])
    if part[0] == "四周":  # More often "all around".
        return part.string.startswith(("后", "前", "内", "之", "时间", "的时间", "左右"), part.end())
    if number == "一" and part["unit"] in "年天日周":
        return part["unit"] != "日" and not _POINTING.match(part.string, part.start())
    return number not in ("百", "千", "万", "千万") or part.string.endswith(("近", "逾"), 0, part.start())


def _iso(parts: list[re.Match[str]]) -> str | None:
    fields = [Decimal(0)] * 7
    for part in parts:
        field, size = _UNITS[part["unit"]]
        number = exact(part["number"]) if part["number"] else Decimal(0)
        if number is None or size is None or part["last"] or "多" in part["counter"] or part[0] == "半天":
            return None
        if "半" in part[0]:
            number += Decimal("0.5")
        fields[field] = EXACT.fma(number, Decimal(size), fields[field])
    for field, size_of_next in _CARRIES.items():
        whole, fraction = EXACT.divmod(fields[field], 1)
        if (carried := fraction * size_of_next) % 1 == 0:
            fields[field], fields[field + 1] = whole, fields[field + 1] + carried
    if fields[_WEEKS] and any(fields[_DAYS:]):  # ISO 8601 lets weeks stand only alone.
        fields[_WEEKS], fields[_DAYS] = Decimal(0), fields[_DAYS] + 7 * fields[_WEEKS]
    written = [decimal(n) + letter if n else "" for n, letter in zip(fields, "YMWDHMS", strict=True)]
    days, clock = "".join(written[:_HOURS]), "".join(written[_HOURS:])
    return f"P{days}T{clock}" if clock else f"P{days or '0D'}"
