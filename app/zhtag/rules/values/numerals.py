"""Numbers in Arabic and Chinese numerals: their pattern, and their values."""

import re
from decimal import Context, Decimal
from functools import lru_cache

import cn2an

DIGITS = "零〇一二三四五六七八九"
NUMERALS = DIGITS + "两十廿百千万亿壹贰叁肆伍陆柒捌玖拾佰仟"
TO = "(?: ?[-~至到] ?|--|~~)"

_ARABIC = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,12})?(?![0-9]|\.[0-9])"
# 千 and 百 may belong to the unit instead: 千克, 百分点.
_SCALE = r"(?:万亿|个亿|[十百千]?[万亿]|千(?![克米瓦卡焦帕伏赫])|百(?![分帕])|[kw](?=[元块]))"
_MIXED = (
    rf"{_ARABIC}(?: ?[多余]?{_SCALE}(?:零?[0-9]{{1,4}}{_SCALE}){{0,2}}+"
    r"(?:(?<=[千万亿])零?[0-9]{1,4}(?![0-9a-z年月日号%]|[.:/-][0-9]))?)?"
)
_NUMERAL = (
    rf"(?:[{DIGITS}十廿万亿壹贰叁肆伍陆柒捌玖拾佰仟]|百(?!分[之点比])|(?<=[十百千万])(?:几|[多余来](?=[万亿]))"
    r"|(?<=[一百千万亿零])两|千(?![克瓦卡焦帕伏赫])(?!(?<=[十百].)米|(?<=十..)米))"
)
_CHINESE = (
    rf"(?:[数上几](?=[十百千万亿]))?(?=[{NUMERALS}])(?:两|{_NUMERAL}){_NUMERAL}{{0,24}}+"
    rf"(?:点[{DIGITS}]{{1,12}}+(?![十刻])(?:万亿|[百千]?[万亿])?)?(?:个亿)?"
)
NUMBER = rf"(?>{_MIXED}|{_CHINESE})(?:(?<=[0十百千万亿])(?:[多余](?![少数])|来(?=[个块天年岁人斤米分])))?"

# Longer than any number that the pattern takes, so that nothing is rounded.
EXACT = Context(prec=80)

_POWERS = {"十": 1, "百": 2, "千": 3, "k": 3, "万": 4, "w": 4, "亿": 8, "个": 0}
_TERM = re.compile(r"(零?)([0-9.]+)([^0-9.零]*)")
_ROUGH = re.compile("[数几]|一两|两三|二三|三[四五]|四五|五六|六七|七八|八九")
_SPELLED = re.compile(f"[{DIGITS}两壹贰叁肆伍陆柒捌玖]{{2,}}|.+两")
_TO_ARABIC = str.maketrans(DIGITS, "00123456789")


def spelled(written: str) -> str:
    """二〇二四 as 2024."""
    return written.translate(_TO_ARABIC)


def decimal(number: Decimal) -> str:
    return f"{number.normalize(EXACT):f}"


def exact(written: str) -> Decimal | None:
    """The value of a match of NUMBER. None if it is rough (三十多) or no number at all (七七八八)."""
    if not written[0].isascii():
        return _chinese(written)
    if "多" in written or "余" in written or "来" in written:
        return None
    total, power = Decimal(0), 0
    for zero, digits, scale in _TERM.findall(written.replace(",", "").replace(" ", "")):
        # The 5 of 3万5 counts thousands, and the 万 of 2千5百万 scales all that is smaller before it.
        shortened = power and not (scale or zero) and len(digits) == 1
        previous, power = power, power - 1 if shortened else sum(_POWERS[each] for each in scale)
        if 0 < previous < power:
            total = total.scaleb(_POWERS[scale[-1]], EXACT)
        total = EXACT.add(total, Decimal(digits).scaleb(power, EXACT))
    return total


def is_number(written: str) -> bool:
    """Whether a match of NUMBER is well formed, be it exact or rough."""
    if written[0].isascii():
        return True
    example = _ROUGH.sub("三", re.sub("[上多余来]", "", written), count=1)
    return _chinese(written) is not None or _chinese(example) is not None


@lru_cache(4096)  # cn2an takes longer than all the patterns together.
def _chinese(written: str) -> Decimal | None:
    whole, _, rest = written.replace("个", "").partition("点")
    if _SPELLED.fullmatch(whole) or re.match("万[^亿]|[百千][^万亿]", whole):
        return None
    try:
        number = Decimal(cn2an.cn2an("一" + whole if whole[0] in "百千万亿" else whole, "normal"))
    except (ValueError, KeyError):
        return None
    # cn2an would read the decimals as a float.
    return exact(f"{number}.{spelled(rest)}") if rest else number
