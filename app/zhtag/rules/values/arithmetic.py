"""The value of a numeral in Arabic digits, Chinese ones or both. What breaks the grammar has none."""

import re
from decimal import Context, Decimal
from functools import lru_cache

# Longer than any number that the patterns take, so that nothing is rounded.
EXACT = Context(prec=200)

_SCALES = {"兆": 10**12, "亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
_USUAL_FORMS = str.maketrans(
    dict(zip("〇两壹贰叁参肆伍陆柒捌玖拾佰仟kw", "零二一二三三四五六七八九十百千千万", strict=True))
    | {"廿": "二十", "卅": "三十"}
    | dict.fromkeys(",，' 个")
)
_TO_ARABIC = str.maketrans("〇零一二三四五六七八九", "00123456789")
_ARABIC = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_ONE_DIGIT = re.compile("[0-9零一二三四五六七八九]")
_DECIMALS = re.compile("(?P<whole>.+)[点.·](?P<decimals>[零一二三四五六七八九]+)")


def spelled(written: str) -> str:
    """二〇二四 as 2024."""
    return written.translate(_TO_ARABIC)


def decimal(number: Decimal) -> str:
    """Without an exponent or trailing zeros."""
    return f"{number.normalize(EXACT):f}"


def times(number: Decimal | None, factor: str) -> Decimal | None:
    return None if number is None else EXACT.multiply(number, Decimal(factor))


def with_decimals(number: Decimal | None, digits: str) -> Decimal | None:
    """Adds the digits that were written after a unit, as in 一米七八. Only a whole number takes them."""
    if number is None or number != number.to_integral_value():
        return None
    decimals = spelled(digits.translate(_USUAL_FORMS))
    return EXACT.add(number, Decimal(f"0.{decimals}")) if decimals.isascii() else None


def divided(numerator: Decimal | None, denominator: Decimal | None) -> Decimal | None:
    """None unless the quotient is a short decimal, which a third is not."""
    if numerator is None or not denominator:
        return None
    quotient = EXACT.divide(numerator, denominator)
    return quotient if len(quotient.as_tuple().digits) <= 30 else None


@lru_cache(4096)
def evaluate(written: str) -> Decimal | None:
    usual = written.translate(_USUAL_FORMS)
    # 百万 is 一百万.
    return _value("一" + usual if usual.startswith(("百", "千", "万", "亿")) else usual)


def _value(written: str) -> Decimal | None:
    if _ARABIC.fullmatch(written):
        return Decimal(written)
    if _ONE_DIGIT.fullmatch(written):
        return Decimal(spelled(written))
    if parts := _DECIMALS.fullmatch(written):
        return with_decimals(_value(parts["whole"]), parts["decimals"])
    for scale in _SCALES:
        if scale in written:
            return _scaled(*written.partition(scale))
    return None


def _scaled(before: str, scale: str, after: str) -> Decimal | None:
    """The numeral is cut at its largest scale: what is before multiplies that, and what is after is added."""
    size = _SCALES[scale]
    count = Decimal(1) if scale == "十" and not before else _value(before)
    rest = _rest(after, size)
    if count is None or rest is None or rest >= size:
        return None
    if count == 0 and not before.isascii():
        return None
    if after and count != count.to_integral_value():  # 1.5万3千
        return None
    # 十, 百 and 千 take one digit, except in the 1,234千 of accounts.
    if size <= 1000 and count >= 10 and (after or not before.isascii()):
        return None
    return EXACT.fma(count, size, rest)


def _rest(written: str, size: int) -> Decimal | None:
    """The value of what follows a scale of this size."""
    if not written:
        return Decimal(0)
    if written[0] == "零":
        return _value(written[1:])
    rest = _value(written)
    if rest is None:
        return None
    if _ONE_DIGIT.fullmatch(written):  # The 5 of 3万5 counts thousands.
        return rest * (size // 10)
    # People drop the last scale, so 1亿2000 may be 1.2亿, and 1万25 may be 1.25万.
    may_be_shortened = rest * 10**4 <= size or (size >= 1000 and rest < 100 and written[0] != "0")
    return None if may_be_shortened else rest
