"""Days, weeks, months, years and longer periods."""

import re
from datetime import date, datetime

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.numerals import DIGITS, NUMERALS, TO, exact, spelled

_THIS_OR_NEXT = "(?:上上|下下|(?<![以加马线网晚早])上|(?<![以线一])下|(?<![日基成资版根文样])本|这)"
# The look-behinds keep out 如今, 目前, 然后 and their like.
_NEAR = (
    "(?:(?<![如至当迄])今|昨|去(?=年)|(?<![证表声发文聪透])明"
    "|大?(?<![目以之此当提先日年月天生眼空从面])前(?!日)|大?(?<![以之然最此随今前落背而先其过年月天])后(?!日))"
)
_NEAR_YEAR = rf"(?:{_NEAR}|[同次翌本](?<![不共相合日基成].))年(?![轻龄级纪代薪])"
_NEAR_MONTH = rf"(?:{_THIS_OR_NEXT}个?|[同次当](?<![不共相合].))月(?![租薪供饼亮球光卡费子经台])"
_WEEK = "(?:周(?![期边围转刊岁到年])|星期|礼拜)"
_WEEKDAY = (
    "(?:[一二三四五六](?![次个遍百千万])(?!(?<=一)[定直样般共些]|天(?!气))"
    "|[1-7](?![0-9a-z.:%次个天点时小日号月折])|日(?![本元均])|天(?![气天然下])|末)"
)
_QUARTER = "(?:第?[一二三四1-4]|前[两三])季度|[上下]半年"

_HOLIDAY = (
    "(?<!青)春节(?![目奏])|元旦|除夕|七夕|(?:元宵|清明|端午|中秋|重阳|国庆|(?:五一)?劳动|(?:六一)?儿童|圣诞|情人)节(?![目奏约能点])"
    "|(?:五一|十一|清明|端午|中秋|国庆)(?=[假期][期间日]|小?长假|黄金周|[前后])"
)

# How a date may start without a numeral.
OPENING = (
    rf"{_NEAR}[天日年]|[同次翌本当][年月日天]|{_HOLIDAY}|[上下本这]{{1,2}}个?(?:[周月]|星期|礼拜|季度|世纪|半年)|每?个?{_WEEK}{_WEEKDAY}"
    "|每个?月|[年月][初底末]|公元|民国|[农阴]历|大年|[正腊元]月|第.季度|前.季度"
)

_YEAR = rf"(?:[12][0-9]{{3}}|[一二][{DIGITS}o0]{{3}})"
_MONTH = "(?:1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])"
_DAY = "(?:3[01]|[12][0-9]|0?[1-9]|三十一?|(?:二?十|廿)[一二三四五六七八九]?|[一二三四五六七八九])"
_LUNAR_DAY = "初[一二三四五六七八九十](?![次个])"
_WRITTEN_MONTH = rf"(?:{_MONTH}(?:{TO}|、))?(?:{_MONTH}|[正腊元]) ?月"
_YEAR_PART = (
    rf"(?P<era>公元前? ?|民国 ?)(?P<count>[0-9]{{1,4}}|[{DIGITS}十百]{{1,5}}) ?年"
    rf"|(?P<year>{_YEAR})(?P<years>(?:{TO}|/)(?:{_YEAR}|[0-9]{{2}}))? ?(?:年(?!代)度?|财年|学年|赛季)"
    # Two digits are a year only where they would be an odd length of time.
    rf"|(?:[0-9]{{2}}|[{DIGITS}]{{2}})年(?= ?{_WRITTEN_MONTH}|[初底末])"
    rf"|(?:0[0-9]|[89][1-9]|[零〇九][{DIGITS}])年(?!代)|{_NEAR_YEAR}度?"
)
_EDGE = "(?:初(?![步中级])|[底末])"
# 3月5 may go without 日, where the 5 counts nothing else.
_UNMARKED = rf"(?![0-9a-z{NUMERALS}%]|[.:/-][0-9]| ?(?![到至的那前后左开发就下上是中]|元宵)[一-鿿])"
# From the year down. Each part may be the first, and (?(name)…|…) asks whether a part was there.
_WRITTEN = re.compile(
    rf"(?P<lunar>[农阴]历)?(?P<y>{_YEAR_PART})?(?P<also_lunar>[农阴]历)?"
    rf"(?:(?(y) ?)(?:(?P<month>{_WRITTEN_MONTH})份?|(?(y)(?!)|{_NEAR_MONTH}))"
    rf"(?: ?(?P<day>{_DAY})(?P<days>(?:{TO}|、){_DAY})?(?: ?[日号](?![线楼])|(?(month){_UNMARKED}|(?!)))"
    rf"|(?P<within>{_LUNAR_DAY}|[上中下]旬|{_EDGE}))?"
    rf"|(?(y)(?P<season> ?(?:{_QUARTER})|年?{_EDGE}|{_HOLIDAY}|[春夏秋冬][天季])?|(?!)))"
)
_CENTURY = "(?:(?:公元前?)?(?:[12]?[0-9] ?|[一二三四五六七八九十]{1,3})|[上本下]个?)世纪"
_DECADE = "(?:(?:1[0-9]|20)?[0-9]0|[二三四五六七八九]{1,2}十) ?年代"
_UNFIXED = re.compile(
    rf"(?:{_CENTURY}(?: ?{_DECADE})?|{_DECADE})(?:[初末]期?|中[期叶])?"
    rf"|(?:{_THIS_OR_NEXT}个?|每个?)?{_WEEK}{_WEEKDAY}|{_THIS_OR_NEXT}个?(?:{_WEEK}|季度)|{_QUARTER}"
    rf"|{_NEAR}(?:天(?!然|(?<=后天)[性形培努])|日(?!头条))|[次翌当本]日(?![本])|当天(?![气然下空])|(?<![青少老成])[年月]{_EDGE}"
    rf"|每个?月{_DAY}[日号]|{_HOLIDAY}|大年(?:三十|{_LUNAR_DAY})"
    # A day alone. 7日内 is a duration, and 5号 is a date only where nothing else is numbered.
    rf"|(?:{_DAY}{TO}|(?:1[0-2]|[1-9])[./])?(?![一二三四五六七八九]日){_DAY} ?"
    r"(?:日(?![元圆币本内游均]|[以之]内|无理由)|(?<![路街道巷弄][0-9])(?<![路街道巷弄][0-9]{2})"
    r"号(?=[上下中]午|[早晚]上|凌晨|那天|当天|之?[前后]|左右|[就才下发买收到的]|开始))"
    r"|(?:0[1-9]|1[0-2])[-/](?:0[1-9]|(?<=0..)[12][0-9]|(?<=0..)3[01])(?![0-9a-z]|[./-][0-9])"
    rf"|(?:19|20)[0-9]{{2}}[-~](?:19|20)[0-9]{{2}}(?![0-9a-z元万亿块人个])"
)
_END = r"(?![0-9a-z%元万亿块]|[./-][0-9])"
_YEAR_FIRST = (
    r"(?P<year>[12][0-9]{3})(?P<mark>[-/.])(?P<month>1[0-2]|0?[1-9])(?P=mark)(?P<day>3[01]|[12][0-9]|0?[1-9])"
)
_NUMERIC = (
    re.compile(
        rf"{_YEAR_FIRST}(?P<clock>t[0-9]{{2}}:[0-9:.]{{2,15}}(?<!\.)(?:z|[+-][0-9]{{2}}:?[0-9]{{2}})?){_END}"
    ),
    re.compile(
        rf"{_YEAR_FIRST}(?:(?P<until>-(?:[12][0-9]{{3}}[-/.])?[0-9]{{1,2}}[-/.][0-9]{{1,2}})|[日号])?{_END}"
    ),
    re.compile(rf"(?P<year>(?:19|20)[0-9]{{2}})[-/](?P<month>1[0-2]|0[1-9]){_END}"),
    re.compile(
        r"(?<![号码])(?<![号码][:是为 ])(?P<year>19[4-9][0-9]|20[0-4][0-9])(?P<month>1[0-2]|0[1-9])"
        rf"(?P<day>3[01]|[12][0-9]|0[1-9]){_END}"
    ),
)
_YEAR_LAST = re.compile(rf"([0-3]?[0-9])([-/.])([0-3]?[0-9])\2((?:19|20)[0-9]{{2}}){_END}")
# 距今2000年 and 1500年历史 are durations.
_AGE = re.compile(
    "(?:(?<=[近约达续])|(?<=距今)|(?<=[已将]有))1?[0-9]{1,2}00 ?年|[0-9]{2}00 ?年(?:的?历史|之久)"
)


def read_date(plain: Plain, start: int) -> Match | None:
    text = plain.text
    if text[start : start + 3].isascii() and (found := _numeric(text, start)):
        return found
    if (match := _WRITTEN.match(text, start)) and not _AGE.match(text, start):
        return Match(*match.span(), "DATE", value=_written_value(match))
    if match := _UNFIXED.match(text, start):
        return Match(*match.span(), "DATE")
    return None


def _numeric(text: str, start: int) -> Match | None:
    for pattern in _NUMERIC:
        if match := pattern.match(text, start):
            parts = match.groupdict()
            value = _iso(*(int(parts[name]) for name in ("year", "month", "day") if name in parts))
            if value and parts.get("clock"):
                value = _timestamp(value + parts["clock"].upper())
            return Match(*match.span(), "DATE", value=None if parts.get("until") else value)
    if match := _YEAR_LAST.match(text, start):
        one, other, year = map(int, match.group(1, 3, 4))
        if readings := {_iso(year, one, other), _iso(year, other, one)} - {None}:
            return Match(*match.span(), "DATE", value=readings.pop() if len(readings) == 1 else None)
    return None


def _written_value(match: re.Match[str]) -> str | None:
    if any(match.group("lunar", "also_lunar", "years", "days", "within", "season")):
        return None
    if match["year"] and match["y"][-2:] not in ("财年", "学年", "赛季"):
        year = _count(match["year"].replace("o", "0"))
    elif match["era"] and "前" not in match["era"]:
        year = _count(match["count"]) + (1911 if "民国" in match["era"] else 0)
    else:
        return None
    month = (match["month"] or "").rstrip(" 月").replace("元", "1")
    if month and not re.fullmatch(_MONTH, month):
        return None
    return _iso(year, *(_count(each) for each in (month, match["day"]) if each))


def _count(written: str) -> int:
    digits = spelled(written)
    return int(digits if digits.isascii() else exact(written) or 0)


def _iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    try:
        written = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return written[: 4 if month is None else 7 if day is None else 10]


def _timestamp(written: str) -> str | None:
    try:
        datetime.fromisoformat(written)
    except ValueError:
        return None
    return written
