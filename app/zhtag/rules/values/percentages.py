"""Percentages, tenths and discounts, all in hundredths."""

import re
from decimal import Decimal

from zhtag.rules.match import Match
from zhtag.rules.values.amount import SHARES, Amount, read_half, read_tail, valued
from zhtag.rules.values.arithmetic import spelled, times, with_decimals
from zhtag.rules.values.compounds import read_numeral
from zhtag.rules.values.patterns import Before

_PARTS_OF = re.compile("(?P<whole>[百千万])分之 ?(?P<minus>[负-])?")
_HUNDREDTHS = {"百": "1", "千": "0.1", "万": "0.01"}
# 八五折 is 85%, while 七八折 is "70 or 80%".
_DISCOUNT = re.compile("(?!七八|八九|五六|四五)(?P<digits>[一二三四五六七八九]{2})折")
_ABOUT = Before("[超近约逾仅有达过]")
_ANOTHER_WORD = re.compile("(?<=成)[型品群精熟不]|(?<=折)[不腾射磨返]")


def read_spelled(text: str, start: int) -> Match | None:
    """百分之十二 or 八五折."""
    if discount := _DISCOUNT.match(text, start):
        digits = discount["digits"]
        is_guess = digits in "二三四五六七"
        return Match(start, discount.end(), "PERCENT", value=None if is_guess else spelled(digits))
    parts = _PARTS_OF.match(text, start)
    numeral = parts and read_numeral(text, parts.end())
    if not parts or not numeral:
        return None
    number = times(numeral.value, _HUNDREDTHS[parts["whole"]])
    return valued(start, numeral.end, "PERCENT", times(number, "-1") if parts["minus"] else number)


def read_share(text: str, amount: Amount) -> Match | None:
    if _ANOTHER_WORD.match(text, amount.end):
        return None
    number, end = amount.numeral.value, amount.end
    if amount.unit == "折":
        return valued(amount.numeral.start, end, "PERCENT", _discount(number))
    if amount.unit == "成":
        if number is not None and number > 10:  # 2024成 starts another word.
            return None
        if text.startswith(("人", "年"), end) and not _ABOUT.at(text, amount.numeral.start):  # 2成人1儿童
            return None
        tail = read_half(text, end) or read_tail(text, end)
        if tail and len(tail.digits) == 1:
            number, end = with_decimals(number, tail.digits), tail.end
    return valued(amount.numeral.start, end, "PERCENT", times(number, SHARES[amount.unit]))


def _discount(number: Decimal | None) -> Decimal | None:
    if number is None or number >= 100:
        return None
    return number if number > 10 else number * 10  # 85折 is 8.5折.
