"""The year with which a date starts, in any era."""

import re
from importlib.resources import files
from typing import NamedTuple

from zhtag.rules.values.arithmetic import evaluate, spelled
from zhtag.rules.values.numerals import DIGITS
from zhtag.rules.values.patterns import HAN, TO, After, Before, either

# The names of reigns, folded as plain text is. A year of one is a date, whose value is not worked out.
_REIGNS = frozenset(files(__package__).joinpath("eras.txt").read_text("utf-8").split())
_LONGEST_REIGN = 64
_OTHER_CALENDARS = frozenset(["佛历", "回历", "藏历", "皇纪", "檀纪", "主体"])
# What is added to a year of these eras.
_OFFSETS = {"公元": 0, "西元": 0, "公历": 0, "西历": 0, "民国": 1911}
_ERAS = _REIGNS | _OTHER_CALENDARS | _OFFSETS.keys()

_COUNT = f"(?:[0-9]{{1,4}}|[{DIGITS}两十廿卅百千]{{1,7}}|元)"
_NIAN = "年(?!代(?!表))"  # 年代 is a decade, but 代表 is another word.
_IN_ERA = re.compile(f"(?P<count>{_COUNT})(?P<more> ?[多余]|{TO}前? ?{_COUNT})? ?(?:{_NIAN}|学年)度?")
# A year of a reign that is not listed: 唐乾元二年, 鲁隐公三年, 开成三年（838）.
_DYNASTY = Before(f"[唐宋汉晋隋辽]{HAN}{{2}}", f"{HAN}[帝宗]", f"[鲁齐晋秦楚宋郑卫周]{HAN}[公王]", reach=4)
_GLOSS = After(r"\((?:[公西]元)? ?[12]?[0-9]{3} ?年?\)")

_FULL = f"(?:[12][0-9]{{3}}|[一二][{DIGITS}o0]{{3}})"
_GREGORIAN = re.compile(
    f"(?P<year>{_FULL})(?P<until>(?:{TO}|/)(?:{_FULL}|[0-9]{{2}}))?"
    f" ?(?:{_NIAN}度?|(?P<other>财年|学年度?|赛季))"
)
# The look-behinds keep out 如今, 目前, 然后 and their like.
NEAR = either(
    "(?<![如至当迄])今|昨|去(?=年)",
    "(?<![证表声发文聪透])明",
    "大?(?<![目以之此当提先日年月天生眼空从面])前(?!日)",
    "大?(?<![以之然最此随今前落背而先其过年月天])后(?!日)",
)
_SHORT = f"(?:1?[0-9]{{2}}|一?[{DIGITS}]{{2}})"
_UNFIXED = re.compile(
    either(
        # Without its century, a year is told from a length of time by what follows, or by being an odd one.
        f"(?:{_SHORT}|[0-9]{{3}}) ?年(?= ?(?:[0-9]{{1,2}}|[一二三四五六七八九十正腊]{{1,2}}) ?月|[初底末])",
        f"{_SHORT} ?(?:年度|学年度|赛季)",
        f"(?:0[0-9]|[89][1-9]|[零〇九][{DIGITS}]){_NIAN}(?![来前后间内]|的?历史)",
        f"(?:{NEAR}|(?<![不共相合日基成])[同次翌本])年(?![轻龄级纪代薪])度?",
    )
)
# 距今2000年 and 1500年历史 are durations. 2000年前 and 公元前3000年至2000年 may not be what they seem.
_AGE_BEFORE = Before("[近约达续了超逾]", "距今|超过|提前|[已将]有|历[经时]|长达")
_AGE_AFTER = After("的?(?:历史|树龄|寿命)|之久")
_AGO = After("[之以]?[前后](?!后)|来|的时间")
_BEFORE_CHRIST = Before(f"元前 ?[0-9]{{1,4}} ?年?{TO}", "(?:(?<![一-鿿])|[约于至到在自从])前", reach=14)


class Year(NamedTuple):
    start: int
    end: int
    number: int | None  # In the Gregorian calendar.


def read_year(text: str, start: int) -> Year | None:
    """The year whose count is at `start`. The name of its era may lie before that."""
    if (count := _IN_ERA.match(text, start)) and (year := _in_era(text, count)):
        return year
    if match := _GREGORIAN.match(text, start):
        return _gregorian(text, match)
    match = _UNFIXED.match(text, start)
    return Year(start, match.end(), None) if match else None


def count_of(written: str) -> int | None:
    """The value of 2024, 二〇二四 or 一百零三."""
    if written.isdecimal():
        return int(written)
    digits = spelled(written.replace("元", "1").replace("o", "0"))
    number = int(digits) if digits.isascii() else evaluate(written)
    return None if number is None else int(number)


def _in_era(text: str, count: re.Match[str]) -> Year | None:
    """The year, if the name of an era stands before its count."""
    origin = max(count.start() - 4, 0)
    head = text[origin : count.start()].removesuffix(" ")
    counts_back = head.endswith("前")  # 公元前
    head = head.removesuffix("前")
    era = head[-2:]
    if era not in _ERAS or (counts_back and era not in _OFFSETS):
        return _in_unlisted_reign(text, count)

    number = count_of(count["count"]) or 0
    if era in _REIGNS and number > _LONGEST_REIGN:  # 绍兴2024年 is the city's.
        return None
    is_one_year = number > 0 and not count["more"] and "学年" not in count[0]
    is_slip = era == "民国" and number >= 200  # 民国1949年
    is_fixed = era in _OFFSETS and is_one_year and not counts_back and not is_slip
    era_start = origin + len(head) - len(era)
    return Year(era_start, count.end(), number + _OFFSETS[era] if is_fixed else None)


def _in_unlisted_reign(text: str, count: re.Match[str]) -> Year | None:
    start, end = count.span()
    written = count["count"]
    if written.isascii() or len(written) > 3 or written == "元":
        return None
    return Year(start, end, None) if _DYNASTY.at(text, start) or _GLOSS.at(text, end) else None


def _gregorian(text: str, match: re.Match[str]) -> Year | None:
    start, end = match.span()
    number = count_of(match["year"])
    if number is None or match["until"] or match["other"]:
        return Year(start, end, None)
    if number % 100 == 0:
        if _AGE_BEFORE.at(text, start) or _AGE_AFTER.at(text, end):
            return None
        may_be_length = number <= 1500 or number == 2000
        if number == 1000 or number > 2100 or (may_be_length and _AGO.at(text, end)):
            return Year(start, end, None)
    if number <= 2000 and _BEFORE_CHRIST.at(text, start):
        return Year(start, end, None)
    return Year(start, end, number)
