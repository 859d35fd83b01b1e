"""Numbers without a unit, and telling them from names and codes."""

import re

from zhtag.rules.match import Match
from zhtag.rules.values.amount import valued
from zhtag.rules.values.arithmetic import times
from zhtag.rules.values.numerals import CAPITALS, Numeral
from zhtag.rules.values.patterns import HAN, Before, either

# A number before one of these names or ranks something.
_NAMING = re.compile(
    either(
        r"[a-z0-9@_\u20e3]|[.·:/-][0-9]|-[a-z]",  # Part of a longer code.
        " ?[号届楼]|大(?![概约])",  # 3号线, 二十大
        "(?<=[0-9][05])(?<![0-9]{3}) ?后",  # 90后
        r"(?<=\.[0-9]) ?(?:版|时代)|(?<=\.[0-9]{2}) ?(?:版|事件|晚会)",
        "(?<=分之一)决赛",
    )
)
_CODE = re.compile(
    either("0[0-9]", "[0-9]{11}", "[0-9]{3,4}-[0-9]{7}", "[0-9]{3,4}[ -][0-9]{3,4}[ -][0-9]{4}")
)
_LONG_DIGITS = re.compile(r"[0-9]{4,}\Z")
_CODE_CUE = Before("(?:[代密证编号]码|[编账帐单工学尾卡型]号|邮编|行情|电话|热线|qq)[:是为]?")
_STOCK_CODE = re.compile(r"(?<=\()[0-9]{6}[),，]")
_LIST_MARK = re.compile(
    either(
        r"(?<![0-9][、,，])[0-9]{1,2}(?:、|\. ?(?=[^\n ]))(?![0-9])",
        r"(?<![^\n 。;:(])[0-9]{1,2}\)",
        r"(?<![^\n 。;:])[一二三四五六七八九十]{2,3}、",
    )
)
_VERSION = re.compile(r"(?<=[a-z] )[0-9]{1,2}\.[0-9]?0(?![0-9])")  # Web 3.0, Python 3.10
_YEAR_AND_MONTH = re.compile(r"(?:19[4-9]|20[0-3])[0-9]\.(?:0?[1-9]|1[0-2])")  # 2024.03 may be either.
_LARGE_OR_ROUGH = re.compile("[几数多余点百千万亿分]")
_DOTTED = re.compile("[.·][^万亿]*$")
_NOUN = re.compile(f"(?![的和与是就了以左乘加减除等]){HAN}")


def read_number(text: str, numeral: Numeral, *, is_signed: bool) -> Match | None:
    if numeral.written.endswith("兆"):  # A trillion, or a megabyte.
        return valued(numeral.start, numeral.end, "QUANTITY", times(numeral.value, "1e-12"), "兆")
    if _NAMING.match(text, numeral.end) or _LIST_MARK.match(text, numeral.start):
        return None
    if numeral.written[0].isascii():
        is_number = not _is_code(text, numeral)
    else:
        is_number = _is_chinese_number(text, numeral, is_signed)
    number = None if _YEAR_AND_MONTH.fullmatch(numeral.written) else numeral.value
    return valued(numeral.start, numeral.end, "NUMBER", number) if is_number else None


def _is_code(text: str, numeral: Numeral) -> bool:
    start = numeral.start
    if _CODE.match(text, start) or _VERSION.match(text, start):
        return True
    if not _LONG_DIGITS.match(numeral.written):
        return False
    return bool(_STOCK_CODE.match(text, start) or _CODE_CUE.at(text, start))


def _is_chinese_number(text: str, numeral: Numeral, is_signed: bool) -> bool:
    written = numeral.written
    if "分之" in written:
        return True
    if written[0] in "百千万亿上":  # 千万 is also "by all means".
        return False
    if written[0] in CAPITALS and len(written) <= 2 and written[-1] not in "万亿":  # 伍佰 is a singer.
        return False
    if _DOTTED.search(written):  # 三·八 is a day.
        return False
    if _LARGE_OR_ROUGH.search(written):
        return True
    # A small one is mostly part of a word or a name: 三星, 十五运会, 七八.
    is_long_enough = len(written) > 1 or is_signed
    return is_long_enough and numeral.value is not None and not _NOUN.match(text, numeral.end)
