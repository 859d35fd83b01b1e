"""Decides what a numeral measures, by the unit after it."""

import re

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.amount import COINS, SHARES, Amount, is_year_before_word, read_half, with_unit
from zhtag.rules.values.bare_numbers import read_number
from zhtag.rules.values.currencies import CURRENCIES
from zhtag.rules.values.money import read_money
from zhtag.rules.values.numerals import CAPITALS, Numeral
from zhtag.rules.values.patterns import NO_NOUN, Before
from zhtag.rules.values.percentages import read_share
from zhtag.rules.values.quantities import read_quantity
from zhtag.rules.values.units import COUNTERS, HALVED

_SIGN_ENDS = ("负", "零下", "氏")
_ABOUT = tuple("近逾超过约破")
_RANKED = Before("届", "中[铁建交冶]", reach=3)  # 六届三次会议, 中铁六局
_SUM_OF_ONE = re.compile("[二三四五六七八九多电半]|一[毛角]|美[金元]|港币|台币|人民币")
_PRICE_ENDS = re.compile(f"{NO_NOUN}|[一每整起店钱硬纸]|[0-9二两三四五六七八九零]|[美港台人]")
_LEADING_ZERO = re.compile("0[0-9]")
# Units that more often start a word when they follow a year.
_WEAK_UNITS = frozenset("升克平度成折两") | (COUNTERS - frozenset("个人名例件户辆份股"))


def read_amount(plain: Plain, numeral: Numeral) -> Match | None:
    text = plain.text
    is_signed = text.endswith(_SIGN_ENDS, 0, numeral.start)
    amount = with_unit(text, numeral)
    if amount is None or _follows_year(text, amount):
        return read_number(text, numeral, is_signed=is_signed)
    if not (numeral.written[0].isascii() or is_signed or _is_counted(text, amount)):
        return None
    if amount.unit in COUNTERS and _LEADING_ZERO.match(numeral.written):  # 01包 is a lot's number.
        return None
    if amount.unit in SHARES:
        return read_share(text, amount)
    if amount.unit in CURRENCIES or amount.unit in COINS:
        return read_money(text, amount)
    found = read_quantity(plain, amount)
    if found and numeral.written.endswith("兆"):  # Only of money is it surely a trillion.
        return found._replace(value=None)
    return found


def _follows_year(text: str, amount: Amount) -> bool:
    return amount.unit in _WEAK_UNITS and is_year_before_word(text, amount.numeral, amount.end)


def _is_counted(text: str, amount: Amount) -> bool:
    """Chinese numerals before a unit are often grammar, an idiom or a name."""
    written, unit, start = amount.numeral.written, amount.unit, amount.numeral.start
    if unit in ("次", "局") and _RANKED.at(text, start):
        return False
    if written[0] in "百千万亿" and written[-1] not in "多余把" and "分之" not in written:
        return text.endswith(_ABOUT, 0, start) or (len(written) > 1 and unit in CURRENCIES)
    if len(written) > 1:
        return True
    if written == "一" and unit in ("块", "度", "毛"):  # 一块 is also "together", and 一度 "once".
        return bool(_SUM_OF_ONE.match(text, amount.end))
    if written in "一二" and unit in COUNTERS:  # 一个 is the article, and counting takes 两.
        return written == "一" and unit in HALVED and bool(read_half(text, amount.end))
    if unit == "元" and (written in "二三" or written in CAPITALS):  # 三元股份, 二元对立
        return bool(_PRICE_ENDS.match(text, amount.end))
    if unit in ("分", "里", "度", "字", "伏"):
        return False
    return written not in "零〇陆伍拾" or unit in CURRENCIES
