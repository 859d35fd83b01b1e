"""Dates in words: days, weeks, months, years and longer periods."""

import re

from zhtag.rules.match import Match
from zhtag.rules.values.numerals import NUMERALS
from zhtag.rules.values.numeric_dates import iso
from zhtag.rules.values.patterns import HAN, TO, either
from zhtag.rules.values.years import NEAR, count_of, read_year

# The look-behinds keep out 马上, 一下, 日本 and their like.
_THIS_OR_NEXT = either(
    "上上|下下|这", "(?<![以加马线网晚早])上", "(?<![以线一])下", "(?<![日基成资版根文样])本"
)
_WEEK = "(?:周(?![期边围转刊岁到年])|星期|礼拜)"
_WEEKDAY = either(
    "一(?![次个遍百千万定直样般共些]|天(?!气))",
    "[二三四五六](?![次个遍百千万]|天(?!气))",
    "[1-7](?![0-9a-z.:%次个天点时小日号月折])",
    "日(?![本元均])|天(?![气天然下])|末",
)
_QUARTER = "(?:(?:第 ?)?[一二三四1-4] ?|前[两三])季度|[上下]半年"
_HOLIDAY = either(
    "(?<!青)春节(?![目奏])|元旦|除夕|七夕",
    "(?:元宵|清明|端午|中秋|重阳|国庆|(?:五一)?劳动|(?:六一)?儿童|圣诞|情人)节(?![目奏约能点])",
    "(?:五一|十一|清明|端午|中秋|国庆)(?=[假期][期间日]|小?长假|黄金周|[前后])",
)
_LUNAR = "[农阴旧]历"
_EDGE = "(?:初(?![步中级])|[底末])"

# How a date may start without a numeral.
OPENING = either(
    f"{NEAR}[天日年]",
    "[同次翌本当][年月日天]",
    "[上下本这]{1,2}个?(?:[周月]|星期|礼拜|季度|世纪|半个?[年月])",
    f"每?个?{_WEEK}{_WEEKDAY}",
    "每个?月|[年月][初底末]|大年|[正腊元]月|元年|[第前].季度",
    _HOLIDAY,
    _LUNAR,
)
# How one may start with a numeral.
LIKELY = re.compile(
    either(
        f"[-0-9o{NUMERALS}~至到、/. 多余前]{{1,16}}(?:[年月日号]|世纪|季度|[财学]年|赛季)",
        "[0-9]{2,4}[-/~]",
        _HOLIDAY,
    )
)

_MONTH_COUNT = "(?:1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])"
_DAY_COUNT = (
    "(?:3[01]|[12][0-9]|0?[1-9]|三十一?|卅一?|(?:二?十|廿)[一二三四五六七八九]?|[一二三四五六七八九])"
)
_LUNAR_DAY = "初[一二三四五六七八九十](?![次个])"

_CALENDAR = re.compile(f"{_LUNAR} ?")
_MONTH = re.compile(
    f" ?(?P<first>{_MONTH_COUNT}(?:{TO}|、)|[一二三四五六七八](?=[二三四五六七八九]月))?"
    f"(?:(?P<count>{_MONTH_COUNT}|元)|[正腊]|闰{_MONTH_COUNT}) ?月份?"
)
_NEAR_MONTH = re.compile(f"(?:{_THIS_OR_NEXT}个?|(?<![不共相合])[同次当])月(?![租薪供饼亮球光卡费子经台])")
_DAYS = f" ?(?P<count>{_DAY_COUNT})(?P<until>(?:{TO}|、){_DAY_COUNT})?"
_DAY = re.compile(f"{_DAYS} ?(?:日(?!币|圆(?![寂满梦])|元(?![旦宵]))|号(?![线楼]))")
# 3月5 and 八月十五 may go without 日, where the number counts nothing else.
_UNMARKED_DAY = re.compile(
    f"(?<![上下本这个同次当]月)(?![一二三四五六七八九十](?![一二三四五六七八九十])){_DAYS}"
    f"(?![0-9a-z{NUMERALS}%]|[.,:/-][0-9]| ?(?![到至的那前后左开发就下上是中]|元宵){HAN})"
)
_PART_OF_MONTH = re.compile(either(_LUNAR_DAY, "[上中下]旬", "[上下]半月", f"月?{_EDGE}"))
_PART_OF_YEAR = re.compile(
    either(
        f" ?(?:{_QUARTER})",
        " ?[qh][1-4](?![0-9a-z])",
        f"年?{_EDGE}",
        _HOLIDAY,
        f"[春夏秋冬](?:[天季]|(?!{HAN}))",
    )
)
# A month or a day that the calendar does not have, as in 2024年13月.
_IMPOSSIBLE = re.compile(
    f"(?<=年) ?[0-9{NUMERALS}]{{1,3}} ?月|(?<=月) ?[0-9{NUMERALS}]{{1,3}} ?日(?![元圆币内])"
)

_CENTURY = "(?:[12]?[0-9] ?|[一二三四五六七八九十]{1,3}|[上本下]个?)世纪"
_DECADE = (
    "(?:(?:1[0-9]|20)?[0-9]0|[二三四五六七八九]{1,2}十|[一二][〇零九八][〇零一二三四五六七八九][〇零]) ?年代"
)
_LONE_DAY = f"(?:{_DAY_COUNT}{TO}|(?:1[0-2]|[1-9])[./])?(?![一二三四五六七八九]日){_DAY_COUNT} ?"
# Dates that never have a value.
_UNFIXED = re.compile(
    either(
        f"(?:{_CENTURY}(?: ?{_DECADE})?|{_DECADE})(?:[初末]期?|中[期叶])?",
        f"(?:{_THIS_OR_NEXT}个?|每个?)?{_WEEK}{_WEEKDAY}",
        f"{_THIS_OR_NEXT}个?(?:{_WEEK}|季度)",
        "(?<![以加马线网晚早一])[上下]半个?月",
        _QUARTER,
        f"{NEAR}(?:天(?!然|(?<=后天)[性形培努])|日(?!头条))",
        "[次翌当本]日(?!本)|当天(?![气然下空])",
        f"(?<![青少老成])[年月]{_EDGE}",
        f"每个?月 ?{_DAY_COUNT} ?[日号]",
        _HOLIDAY,
        f"大年(?:三十|{_LUNAR_DAY})",
        # 7日内 is a duration.
        f"{_LONE_DAY}日(?![元圆币本内游均]|[以之]内|无理由)",
        # 5号 is a date only where nothing else is numbered.
        f"(?<![路街道巷弄]){_LONE_DAY}号(?=[上下中]午|[早晚]上|凌晨|那天|当天|之?[前后]|左右|[就才下发买收到的]|开始)",
        "(?:0[1-9][-/](?:0[1-9]|[12][0-9]|3[01])|1[0-2][-/]0[1-9])(?![0-9a-z]|[./-][0-9])",  # 03-05
        "(?:19|20)[0-9]{2}[-~](?:19|20)[0-9]{2}(?![0-9a-z]| ?[元万亿块人个])",
    )
)


def read_date(text: str, start: int) -> Match | None:
    if found := _read_from_year_or_month(text, start):
        return found
    unfixed = _UNFIXED.match(text, start)
    return Match(start, unfixed.end(), "DATE") if unfixed else None


def _read_from_year_or_month(text: str, start: int) -> Match | None:
    """A year, a month and a day in turn. It starts with one of the first two, and may stop after any."""
    end, year_number = start, None
    lunar = _CALENDAR.match(text, end)
    if lunar:
        end = lunar.end()
    year = read_year(text, end)
    if year:
        start, end = min(start, year.start), year.end
        year_number = None if lunar else year.number
        if lunar := _CALENDAR.match(text, end):
            end, year_number = lunar.end(), None

    if month := _MONTH.match(text, end):
        is_one_month = month["count"] and not month["first"]
        month_number = count_of(month["count"]) if is_one_month else None
        return _read_day(text, start, month.end(), year_number, month_number)
    if year is None:
        near = _NEAR_MONTH.match(text, end)
        return _read_day(text, start, near.end(), None, None) if near else None
    if part := _PART_OF_YEAR.match(text, end) or _IMPOSSIBLE.match(text, end):
        return Match(start, part.end(), "DATE")
    return Match(start, year.end, "DATE", value=iso(year_number) if year_number else None)


def _read_day(text: str, start: int, month_end: int, year: int | None, month: int | None) -> Match:
    day = _DAY.match(text, month_end) or _UNMARKED_DAY.match(text, month_end)
    if day:
        value = iso(year, month, count_of(day["count"])) if year and month and not day["until"] else None
        return Match(start, day.end(), "DATE", value=value)
    if part := _PART_OF_MONTH.match(text, month_end) or _IMPOSSIBLE.match(text, month_end):
        return Match(start, part.end(), "DATE")
    return Match(start, month_end, "DATE", value=iso(year, month) if year and month else None)
