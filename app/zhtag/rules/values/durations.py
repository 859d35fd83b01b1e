"""Lengths of time."""

import re
from decimal import Decimal
from typing import NamedTuple

from zhtag.rules.match import Match
from zhtag.rules.values.amount import is_year_before_word, read_tail
from zhtag.rules.values.arithmetic import EXACT, decimal
from zhtag.rules.values.compounds import read_numeral
from zhtag.rules.values.numerals import Numeral
from zhtag.rules.values.patterns import After, Before, either

# The fields of an ISO 8601 duration, and how many of the next one that is in use each holds.
_YEARS, _MONTHS, _WEEKS, _DAYS, _HOURS, _MINUTES, _SECONDS = range(7)
_HOLDS = {_YEARS: 12, _MONTHS: 28, _WEEKS: 7, _DAYS: 24, _HOURS: 60, _MINUTES: 60}
# Each unit's field, and how many of that it is. Working days have no fixed length.
_UNITS: dict[str, tuple[int, str | None]] = {
    "世纪": (_YEARS, "100"),
    "年": (_YEARS, "1"),
    "季度": (_MONTHS, "3"),
    "月": (_MONTHS, "1"),
    **dict.fromkeys(("周", "星期", "礼拜"), (_WEEKS, "1")),
    **dict.fromkeys(("天", "日", "自然日", "昼夜"), (_DAYS, "1")),
    **dict.fromkeys(("工作日", "工作天", "交易日"), (_DAYS, None)),
    **dict.fromkeys(("小时", "钟头", "h"), (_HOURS, "1")),
    "刻钟": (_MINUTES, "15"),
    **dict.fromkeys(("分钟", "分", "min"), (_MINUTES, "1")),
    **dict.fromkeys(("秒钟", "秒"), (_SECONDS, "1")),
    **dict.fromkeys(("毫秒", "ms"), (_SECONDS, "0.001")),
}
_UNIT = either(
    "(?<=[个半多])(?:世纪|季度|钟头)",
    "月(?![饼亮球份])",
    "(?<!个)年(?![级代度轻龄])",
    "周(?![年岁期边围目刊末])|星期|礼拜",
    "(?<!个)天(?![使然线王空下堂津猫])",
    "工作[日天]|交易日|自然日|(?<!个)日(?![元圆币本])|昼夜",
    "小时(?!候)|刻钟|分钟|(?<!个)分(?![之别析])|秒钟?|毫秒",
    "h(?=[0-9]{1,2}min)|(?:h|min|ms)(?![a-z0-9])",
)
_HALF = "(?<=[年天时分周月钟期拜头])半(?![年天个小夜价导月决]|公[斤里])"
_REST_OF_PART = re.compile(f" ?(?P<counter>个?[半多]?个?多?)(?P<unit>{_UNIT})(?P<half>{_HALF})?")
_GAP = re.compile(" ?(?P<and>[零又+])? ?")

# 这一天 and 新的一年 point at a time, and measure none.
_POINTING = Before("[这那某哪每同前后上下新]", "新的", reach=2)
_SOME_DAY = Before("(?<![还只仅已])有", reach=1)
_LASTING_BEFORE = Before(
    "[了近约达满续过逾隔共期限刑判处拘留罚假休活用花经存龄有]",
    "整整|[历耗用]时|距今|长达|短短|未来|[期限]为|[前后]的?",
)
_LASTING_AFTER = After(
    "[来前后间内里期游]", "[以之][来前后间内久上下]", "的?(?:历史|时间|岁月|寿命|行程|假期)", "左右"
)
_YEAR_BEFORE = Before("[于在从自到至是]", "[，,。;:(]", r"(?<![^\n])", reach=2)
_YEAR_AFTER = After("[的款起春夏秋冬]", "毕业|[高中]考|考研|出?生|入[学职]|开始|[上下]半|第|.季度|[买购]")


class _Part(NamedTuple):
    """One numeral and its unit: a duration has one or several."""

    numeral: Numeral
    rest: re.Match[str]

    @property
    def field(self) -> int:
        return _UNITS[self.rest["unit"]][0]


def read_half_duration(text: str, start: int) -> Match | None:
    """One that starts with 半."""
    return read_duration(text, Numeral(start, start, "", Decimal(0)))


def read_duration(text: str, numeral: Numeral) -> Match | None:
    rest = _REST_OF_PART.match(text, numeral.end)
    if not rest or (rest["unit"] == "月" and not rest["counter"]):
        return None
    if len(rest["unit"]) == 1 and is_year_before_word(text, numeral, rest.end()):
        return None
    parts = [_Part(numeral, rest)]
    while part := _next_part(text, parts[-1]):
        parts.append(part)
    start, end = numeral.start, parts[-1].rest.end()

    # The last unit is unsaid in 9秒58 and 1小时20.
    is_short = parts[-1].field >= _HOURS and parts[-1].rest["unit"] != "分"
    if is_short and (tail := read_tail(text, end)) and tail.digits != "一":
        return Match(start, tail.end, "DURATION")
    if len(parts) == 1 and not _stands_alone(text, parts[0]):
        return None
    return Match(start, end, "DURATION", value=None if _may_be_date(text, parts) else _iso(parts))


def _next_part(text: str, previous: _Part) -> _Part | None:
    gap = _GAP.match(text, previous.rest.end())
    numeral = gap and read_numeral(text, gap.end())
    rest = numeral and _REST_OF_PART.match(text, numeral.end)
    if not gap or not numeral or not rest:
        return None
    part = _Part(numeral, rest)
    if part.field <= previous.field:
        return None
    if gap["and"]:
        return part
    return None if _is_rate(previous, part) else part


def _is_rate(first: _Part, second: _Part) -> bool:
    """Whether the second is so much in each of the first, as in 一天八小时 and 1周7天."""
    step = first.field, second.field
    count = second.numeral.value or 0
    if step in ((_YEARS, _MONTHS), (_HOURS, _MINUTES), (_MINUTES, _SECONDS)):
        return count >= _HOLDS[first.field]
    if step in ((_MONTHS, _DAYS), (_WEEKS, _DAYS), (_DAYS, _HOURS)):
        return count >= _HOLDS[first.field] or first.numeral.written == "一"
    # The step passes over a unit, as in 3年5天. After 3天, 20分 is a score.
    return (first.numeral.value == 1 and first.field < _HOURS) or second.rest["unit"] == "分"


def _stands_alone(text: str, part: _Part) -> bool:
    written, start, unit = part.numeral.written, part.numeral.start, part.rest["unit"]
    if unit == "分":  # Marks, cents, or "very".
        return bool(part.rest["half"])
    if written == "四" and part.rest[0] == "周":  # More often "all around".
        return bool(_LASTING_AFTER.at(text, part.rest.end()))
    if written == "一" and part.rest[0] in ("年", "天", "日", "周"):
        is_some_day = unit == "天" and _SOME_DAY.at(text, start)
        return unit != "日" and not is_some_day and not _POINTING.at(text, start)
    if written in ("百", "千", "万", "千万"):
        return text.endswith(("近", "逾"), 0, start)
    return True


def _may_be_date(text: str, parts: list[_Part]) -> bool:
    """Some lengths of time are as often dates, and only the words around them tell."""
    numeral, rest = parts[0]
    if len(parts) > 1:  # 四年六月 has no 个, yet is a length in a prison sentence.
        second = parts[1].rest
        is_month_name = second["unit"] == "月" and not second["counter"]
        return is_month_name and not text.endswith("刑", 0, numeral.start)
    if not _looks_like_date(text, parts[0]):
        return False
    return not (_LASTING_BEFORE.at(text, numeral.start) or _LASTING_AFTER.at(text, rest.end()))


def _looks_like_date(text: str, part: _Part) -> bool:
    numeral, rest = part
    number = numeral.value
    if number is None or rest["counter"] or rest["half"]:
        return False
    if rest["unit"] == "日":  # 五日
        return number <= 31
    if rest["unit"] != "年" or number % 50 == 0 or number in (20, 90):
        return False
    if not numeral.written.isdecimal():  # 两千零二十四年
        return 1000 < number < 2100
    if 10 < number < 30:  # 22年毕业, but 房贷25年
        return bool(_YEAR_BEFORE.at(text, numeral.start) or _YEAR_AFTER.at(text, rest.end()))
    return 80 < number < 2100  # 94 年, 755年


def _iso(parts: list[_Part]) -> str | None:
    fields = [Decimal(0)] * 7
    for numeral, rest in parts:
        field, size = _UNITS[rest["unit"]]
        number = numeral.value
        is_a_while = not numeral.written and rest["unit"] == "天"  # 半天
        if number is None or size is None or "多" in rest["counter"] or is_a_while:
            return None
        if "半" in rest[0]:
            number = EXACT.add(number, Decimal("0.5"))
        fields[field] = EXACT.fma(number, Decimal(size), fields[field])

    # A fraction moves to the next field where it comes out even: 1.5小时 is PT1H30M.
    for field in (_YEARS, _HOURS, _MINUTES):
        whole, fraction = EXACT.divmod(fields[field], 1)
        if fraction and (carried := fraction * _HOLDS[field]) % 1 == 0:
            fields[field] = whole
            fields[field + 1] += carried
    # ISO 8601 lets weeks stand only alone.
    if fields[_WEEKS] and len(parts) > 1:
        fields[_DAYS] += 7 * fields[_WEEKS]
        fields[_WEEKS] = Decimal(0)

    written = [
        decimal(count) + letter if count else "" for count, letter in zip(fields, "YMWDHMS", strict=True)
    ]
    days, clock = "".join(written[:_HOURS]), "".join(written[_HOURS:])
    return f"P{days}T{clock}" if clock else f"P{days or '0D'}"
