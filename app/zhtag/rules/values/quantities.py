"""Measurements and counts."""

import re
from decimal import Decimal

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.amount import Amount, read_half, read_tail, valued, with_unit
from zhtag.rules.values.arithmetic import times, with_decimals
from zhtag.rules.values.compounds import read_numeral
from zhtag.rules.values.numerals import NUMERALS
from zhtag.rules.values.patterns import IN_CLAUSE, After, Before, any_of, either
from zhtag.rules.values.units import HALVED, KINDS, MEASURES

_HALF_OF = re.compile("半(?P<unit>公斤|公里|[斤米吨升亩岁])")
# Digits after these units are decimals: 一米七八, 37度5. After other units, they count one that is unsaid.
_DECIMAL_UNITS = ("米", "度", "公尺")
_UNITS_WITH_TAILS = (*_DECIMAL_UNITS, "斤", "尺", "丈", "寸", "公斤", "公里", "英尺", "呎", "分", "吨")
_GAP = re.compile(" ?[零又]? ?")
_COUNT = f"[0-9.{NUMERALS}]{{1,6}} ?"
# The smaller parts of an age, an angle or an area, which are no units of that kind elsewhere.
_SMALLER_PARTS = {
    "age": re.compile(f" ?[零又]? ?{_COUNT}(?:个?多?月|天)(?: ?零?{_COUNT}天)?"),
    "degrees": re.compile(f" ?{_COUNT}[分′'’](?!钟)(?: ?{_COUNT}[秒″\"”])?"),
    "area": re.compile(f"(?<=亩) ?{_COUNT}分"),
}

_TEMPERATURE = Before("(?P<scale>[摄华])氏 ?(?P<minus>零下|[负-])?")
_SPEED = Before("(?P<per>[时秒])速[ 约为是达可高到了近超过仅有:]{0,4}", reach=8)
_PER = {"时": "h", "秒": "s"}
_DIVISORS = MEASURES | {"秒": "s", "s": "s", "分钟": "min", "min": "min", "小时": "h", "时": "h", "h": "h"}
_RATE = re.compile(
    either(
        f"(?: ?/ ?|每)(?P<divisor>{any_of(_DIVISORS)})(?![a-z0-9²³/])",
        " ?/ ?(?:百|100 ?)(?:公里|克|毫升|km|g|ml)",
        "/[a-zμ]{1,6}[23²³]?(?![a-z0-9])",
    )
)

# In another case, these letters are something else: 5G, 100M, 2w, and 100Mb in bits.
_OTHER_CASES = {"G", "M", "w", "Kb", "Mb", "Gb", "Tb", "mPa", "KBps", "MBps", "GBps"}
_NARROW = str.maketrans({code + 0xFEE0: code for code in range(0x21, 0x7F)})
# In casual text, g and m also measure data, and W stands for 万.
_DATA = either(
    "内存|运存|显存|存储|流量|硬盘|文件|版本|手机|套餐",
    "宽带|带宽|网络|网速|信号|基站|通[信讯]|无线|智[慧能]|技术|时代",
)
_TEN_THOUSANDS = "[薪价款费贷]|收入|工资|预算|首付|粉丝|播放|点赞|落地|[赚花亏攒]"
_OTHER_SENSES = {
    letter: (Before(f"(?:{words}){IN_CLAUSE}{{0,4}}", reach=8), After(f"的?{IN_CLAUSE}?(?:{words})"))
    for letter, words in {"g": _DATA, "m": _DATA, "w": _TEN_THOUSANDS}.items()
}


def read_half_of(text: str, start: int) -> Match | None:
    half = _HALF_OF.match(text, start)
    return valued(start, half.end(), "QUANTITY", Decimal("0.5"), MEASURES[half["unit"]]) if half else None


def read_quantity(plain: Plain, amount: Amount) -> Match | None:
    text, start, unit = plain.text, amount.numeral.start, amount.unit
    if unit.isascii() and _means_something_else(plain, amount):
        is_network = unit == "g" and len(amount.numeral.written) == 1
        return None if is_network else Match(start, amount.end, "QUANTITY")
    number, end = _with_smaller_parts(text, amount)
    if unit not in MEASURES:
        return valued(start, end, "QUANTITY", number, unit)

    symbol = MEASURES[unit]
    if unit in ("度", "°") and (temperature := _TEMPERATURE.at(text, start)):
        start, symbol = temperature.start(), "°C" if temperature["scale"] == "摄" else "°F"
        number = times(number, "-1") if temperature["minus"] else number
    elif rate := _RATE.match(text, end):
        if not rate["divisor"]:
            return Match(start, rate.end(), "QUANTITY")
        end, symbol = rate.end(), f"{symbol}/{_DIVISORS[rate['divisor']]}"
    elif KINDS[unit] == "length" and (speed := _SPEED.at(text, start)):
        symbol = f"{symbol}/{_PER[speed['per']]}"
    return valued(start, end, "QUANTITY", number, symbol)


def _means_something_else(plain: Plain, amount: Amount) -> bool:
    places = range(amount.end - len(amount.unit), amount.end)
    if "".join(map(plain.written, places)).translate(_NARROW) in _OTHER_CASES:
        return True
    if amount.unit not in _OTHER_SENSES:
        return False
    before, after = _OTHER_SENSES[amount.unit]
    return bool(before.at(plain.text, amount.numeral.start) or after.at(plain.text, amount.end))


def _with_smaller_parts(text: str, amount: Amount) -> tuple[Decimal | None, int]:
    """The number and the end of 两斤半 and 一米七八. Several units, as in 3斤2两, give no one number."""
    number, unit, end = amount.numeral.value, amount.unit, amount.end
    if (unit in MEASURES or unit in HALVED) and (half := read_half(text, end)):
        return with_decimals(number, half.digits), half.end
    if unit in MEASURES:
        if (last := _last_part(text, amount)) is not amount:
            return None, last.end
        pattern = _SMALLER_PARTS.get(KINDS[unit])
        if pattern and (parts := pattern.match(text, end)):
            return None, parts.end()
    if unit in _UNITS_WITH_TAILS and (tail := read_tail(text, end)):
        if unit == "分" and text[end] == " ":  # 28 分 10 篮板
            return number, end
        return (with_decimals(number, tail.digits) if unit in _DECIMAL_UNITS else None), tail.end
    return number, end


def _last_part(text: str, amount: Amount) -> Amount:
    """The last of the amounts in a row that have different units of one kind."""
    kind, symbols = KINDS[amount.unit], {MEASURES[amount.unit]}
    while kind != "other":
        gap = _GAP.match(text, amount.end)
        numeral = gap and read_numeral(text, gap.end())
        part = numeral and with_unit(text, numeral)
        if not part or KINDS.get(part.unit) != kind or MEASURES[part.unit] in symbols:
            break
        symbols.add(MEASURES[part.unit])
        amount = part
    return amount
