"""Money, percentages, quantities and bare numbers."""

import re
from decimal import Decimal

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.numerals import (
    EXACT,
    NUMBER,
    NUMERALS,
    TO,
    decimal,
    exact,
    is_number,
    spelled,
)
from zhtag.rules.values.units import COUNTERS, CURRENCIES, MEASURES, NO_UNIT, SIGNS, any_of

SIGN = any_of(SIGNS)
_DIGIT = "[0-9一二两三四五六七八九壹贰叁肆伍陆柒捌玖]"
_COUNTER = any_of(COUNTERS)
_SHARES = {"%": "1", "个百分点": "1", "百分点": "1", "‰": "0.1", "成": "10", "折": "10"}
_UNIT = any_of({*CURRENCIES, *MEASURES, *COUNTERS, *_SHARES, "角", "毛", "角钱", "毛钱", "分钱"})
_AMOUNT = re.compile(
    rf"(?P<minus>-|负|零下 ?)?(?:(?P<sign>{SIGN}(?: ?¥)?) ?|(?P<per>[百千万])分之)?(?P<number>{NUMBER})"
    rf"(?:(?P<over>分之|/)(?P<other>{NUMBER})|%?{TO}(?P<last>{NUMBER}))?"
    rf"(?: ?{NO_UNIT}(?P<unit>{_UNIT})(?!(?<=[a-z0-9$¥€£])[a-z0-9]))?"
)
# What follows a unit in 三块五, 五元零八分, 一米八, 三成五 and 两斤半.
_LAST = rf"(?![0-9a-z{NUMERALS}.:/%年月日号天点周小折-]| ?{NO_UNIT}{_UNIT})"
_CHANGE = re.compile(
    rf"(?:零?(?P<tenths>{_DIGIT})[角毛])?(?:(?P<zero>零)?(?P<rest>{_DIGIT}|[0-9]{{2}})(?:(?P<cents>分)(?![钟之])|{_LAST}))?"
    r"(?:(?<=[角毛分])钱|整(?![个体理套整天]))?"
)
_TENTHS = re.compile(rf"(?P<digits>{_DIGIT}|[0-9]{{2}}|[一二三四五六七八九]{{2}}){_LAST}|半(?![年天个小夜])")
_PIECE_OF = re.compile(
    "[的大小]?(?:蛋糕|面包|饼|巧克力|糖|肉|豆腐|西瓜|石|砖|木|玻璃|布|地|田|土地|[金银铜奖]牌|牌|手?表|电池|硬盘|屏|显|芯片"
    "|[主黑腹]|板|肥皂|香皂|毛巾|橡皮|骨|拼图|积木|钢|铁)"
)
_NOT_AFTER = {
    "成": re.compile("[员为立功果长本绩都就交型品]"),
    "折": re.compile("[叠不腾射]"),
    "毛": re.compile("[巾衣病发不]"),
    "角": re.compile("(?<![0-9伍壹贰叁肆陆柒捌玖]角)(?!.分)|[形度色落]"),
}
# A number before one of these names or ranks something: 3号线, 二十大, 18届, 90后.
_NAMING = re.compile(
    r"[a-z0-9@_\u20e3]|[.·:/-][0-9]|-[a-z]| ?[号届楼]|大(?![概约])|(?<=[0-9][05])(?<![0-9]{3})后"
)
_LIST_ITEM = re.compile(
    r"(?<![0-9][、,，])[0-9]{1,2}(?:、|\. ?(?=[^\n ]))(?![0-9])|(?<![^\n 。;:(])[0-9]{1,2}\)"
)
_MODEL = re.compile("-?+(?<=[一-鿿]-)(?<![为是到至于达得]-)")  # 铀-235
# Below a hundred, a bare Chinese number before a word is mostly part of a name: 十五运会, 十四五规划.
_TITLE = re.compile("(?![的和与是就了以左乘加减除等])[一-鿿]")
_HALF_OF = re.compile("半(公斤|公里|[斤米吨升亩岁])")
_DISCOUNT = re.compile("([三四五六七八九][一二三五八九])折(?<!七八折)(?<!八九折)")
# In another case, these letters are something else: 5G, 100M, 2w.
_CASED = {"g": "g", "m": "m", "w": "W"}


def read_amount(plain: Plain, start: int) -> Match | None:
    text = plain.text
    if discount := _DISCOUNT.match(text, start):
        return Match(*discount.span(), "PERCENT", value=spelled(discount[1]))
    if half := _HALF_OF.match(text, start):
        return _found(*half.span(), "QUANTITY", Decimal("0.5"), MEASURES[half[1]])
    match = _AMOUNT.match(text, start)
    if not match or not all(is_number(each) for each in match.group("number", "other", "last") if each):
        return None
    number, unit = _value(match), match["unit"]
    if unit in _NOT_AFTER and _NOT_AFTER[unit].match(text, match.end()):
        unit = None
    bare_end = max(match.end("number"), match.end("other"), match.end("last"))
    if per := match["per"]:
        return _found(start, bare_end, "PERCENT", _times(number, {"百": "1", "千": "0.1", "万": "0.01"}[per]))
    if match["sign"]:
        # 港币100元 is in Hong Kong dollars, and $100港元 too.
        named = unit in CURRENCIES and unit[0] not in "元圆块"
        currency = CURRENCIES[unit if named else match["sign"].removesuffix("¥").strip() or "¥"]
        if unit in CURRENCIES:
            return _money(match, number, currency)
        return _found(start, bare_end, "MONEY", number, currency)
    if unit is None:
        return _bare(match, bare_end, number)
    if not _is_counted(match, unit):
        return None
    if unit in _SHARES:
        return _share(match, number)
    if unit[0] in "角毛" or unit == "分钱":
        return _money(match, _times(number, "0.01" if unit == "分钱" else "0.1"), "CNY")
    if unit in CURRENCIES and not (unit == "块" and _PIECE_OF.match(text, match.end())):
        return _money(match, number, CURRENCIES[unit])
    if unit in _CASED and plain.written(match.end() - 1) not in (
        _CASED[unit],
        chr(ord(_CASED[unit]) + 0xFEE0),
    ):
        return None if unit == "g" and len(match["number"]) == 1 else Match(*match.span(), "QUANTITY")
    return _quantity(match, number)


def _value(match: re.Match[str]) -> Decimal | None:
    number = exact(match["number"])
    if number is None or match["last"] or match["over"] == "/":  # 3/5 may be a date or a score.
        return None
    if match["over"]:
        other = exact(match["other"])
        if not number or other is None or len((number := EXACT.divide(other, number)).as_tuple().digits) > 30:
            return None
    return EXACT.minus(number) if match["minus"] else number


def _times(number: Decimal | None, factor: str) -> Decimal | None:
    return None if number is None else EXACT.multiply(number, Decimal(factor))


def _plus(number: Decimal | None, digits: str, places: int) -> Decimal | None:
    """Adds digits that were written after the unit."""
    if number is None:
        return None
    part = Decimal("".join(str(exact(digit)) for digit in digits)).scaleb(-places)
    return EXACT.add(number, part.copy_sign(number))


def _found(start: int, end: int, label: str, number: Decimal | None, unit: str = "") -> Match:
    value = None if number is None or unit == "?" else f"{decimal(number)} {unit}".rstrip()
    return Match(start, end, label, value=value)


def _is_counted(match: re.Match[str], unit: str) -> bool:
    """Chinese numerals before a unit are often grammar or idiom."""
    written = match["number"]
    if written[0].isascii() or match["last"] or match["over"]:
        return True
    text, start, end = match.string, *match.span()
    if written[0] in "百千万亿" and written[-1] not in "多余":
        rough = text[start - 1 : start] in tuple("近逾超过约破")
        return rough or (len(written) > 1 and unit in CURRENCIES)
    if written == "一":
        # 一个 is the article, 一块 "together" and 一度 "once".
        if unit in ("块", "度", "毛"):
            return text[end : end + 1] in tuple("二三四五六七八九多电")
        return unit not in COUNTERS
    if unit in ("分", "里", "度", "字", "伏"):
        return len(written) > 1 or bool(match["minus"])
    if written == "二" and unit in COUNTERS:  # Counting takes 两, so this is "second".
        return False
    return written not in "零〇陆伍拾" or unit in CURRENCIES


def _share(match: re.Match[str], number: Decimal | None) -> Match:
    end, unit = match.end(), match["unit"]
    # 85折 is 8.5折.
    share = number if unit == "折" and number and number > 10 else _times(number, _SHARES[unit])
    if unit == "成" and (more := _TENTHS.match(match.string, end)):
        share, end = _plus(share, more["digits"] or "5", 0), more.end()
    return _found(match.start(), end, "PERCENT", share)


def _money(match: re.Match[str], number: Decimal | None, currency: str) -> Match:
    end, unit = match.end(), match["unit"]
    if unit in ("元", "圆", "块", "角", "毛") and (change := _CHANGE.match(match.string, end)):
        end, rest = change.end(), change["rest"]
        if change["tenths"]:
            number = _plus(number, change["tenths"], 1)
        if rest:
            cents = unit in "角毛" or len(rest) == 2 or any(change.group("tenths", "zero", "cents"))
            number = _plus(number, rest, 2 if cents else 1)
    return _found(match.start(), end, "MONEY", number, currency)


def _quantity(match: re.Match[str], number: Decimal | None) -> Match:
    end, unit = match.end(), match["unit"]
    more = _TENTHS.match(match.string, end) if unit in MEASURES else None
    if more and (not more["digits"] or unit in ("米", "度")):
        digits = more["digits"] or "5"
        number, end = _plus(number, digits, len(digits)), more.end()
    return _found(match.start(), end, "QUANTITY", number, MEASURES.get(unit, unit))


def _bare(match: re.Match[str], end: int, number: Decimal | None) -> Match | None:
    text, start, written = match.string, match.start(), match["number"]
    if _NAMING.match(text, end):
        return None
    if written[0].isascii():
        # Codes and phone numbers count nothing.
        code = re.match("0[0-9]|[0-9]{11}", written) or len(match["last"] or "") > 6
        if code or _LIST_ITEM.match(text, start) or _MODEL.match(text, start):
            return None
    elif not match["over"]:
        # Rough pairs such as 七八 are numbers only before a unit.
        paired = number is None and not re.search("[几数多余百千万亿]", written)
        titled = not re.search("[几数多余点百千万亿]", written) and _TITLE.match(text, end)
        if (len(written) == 1 and not match["minus"]) or written[0] in "百千万亿上" or paired or titled:
            return None
    return _found(start, end, "NUMBER", number)
