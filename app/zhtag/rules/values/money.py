"""Sums of money."""

import re
from decimal import Decimal

from zhtag.rules.match import Match
from zhtag.rules.values.amount import COINS, Amount, read_half, read_tail, valued, with_unit
from zhtag.rules.values.arithmetic import EXACT, times, with_decimals
from zhtag.rules.values.compounds import read_numeral
from zhtag.rules.values.currencies import CURRENCIES, NAMES, SYMBOLS, UNKNOWN, USUAL
from zhtag.rules.values.numerals import NUMERALS, Numeral
from zhtag.rules.values.patterns import IN_CLAUSE, NO_NOUN, After, Before, any_of, either

_NAME = any_of(name for name in NAMES if name[-1] not in SYMBOLS)
_SIGN = either(f"(?:us|hk|nt|au|ca|nz|sg|jp|cn) [{SYMBOLS}]", f"[a-z]{{0,3}}[{SYMBOLS}]", "nt")
PREFIX_STARTS = "".join(sorted({name[0] for name in NAMES})) + SYMBOLS
# What may stand before the numeral: 港币, $, 港币$ or 港币HK$.
PREFIX = either(f"{_NAME}(?: ?{_SIGN})?", _SIGN) + " ?-?"
_PREFIX = re.compile(f"(?P<name>{_NAME})? ?(?P<sign>{_SIGN})? ?(?P<minus>-)?")
# A name after 元 belongs to it, unless it starts the next sum.
_NEXT_SUM = either(" ?[0-9.,]{1,12} ?[万亿]?元", f"(?<=[{SYMBOLS}a-z]) ?[0-9]")
_SUFFIX = re.compile(f" ?(?P<name>{any_of(NAMES)})(?![a-z]|{_NEXT_SUM})")
_EXCHANGE_RATE = Before("[兑每]|(?<=[币元])[对/]", reach=2)
_NOT_A_SUM = After("[年月日号天周点时]", "小时", "[连大]")
_LETTERS = re.compile("[a-z]{1,8}")

_DIGIT = "[0-9一二两三四五六七八九壹贰叁肆伍陆柒捌玖]"
_TENTHS = re.compile(f" ?零?(?P<digit>{_DIGIT}) ?[角毛](?![色度巾衣利])钱?")
_CENTS = re.compile(f" ?零?(?P<digits>[0-9]{{2}}|{_DIGIT}) ?分(?![钟之别期])钱?")
_OTHER_COINS = re.compile(f" ?零?[0-9{NUMERALS}]{{1,4}} ?(?:[美欧]分|便士|先令|仙|分(?![钟之别期]))")
_EXACTLY = re.compile("整(?![个体理套整天合治改])|正(?![一-鿿])")
_LIST_MARK = re.compile(" ?[0-9一二三四五六七八九]{1,2}[、.)] ?[一-鿿]")
_NO_NOUN = re.compile(NO_NOUN)

_PIECES = either(
    "蛋糕|面包|饼|巧克力|糖|肉|豆腐|西瓜|石|砖|木|玻璃|布|土?地|田|[金银铜奖]?牌|手?表|电池|硬盘|屏|显卡|芯片",
    "主板|黑板|腹肌|板|[肥香]皂|毛巾|橡皮|骨|拼图|积木|钢|铁|墓碑|匾|招牌|区域|业务|内容|碎片",
)
_PIECE_AFTER = After(f"[的大小新]?{_PIECES}")
_PIECE_BEFORE = Before("[切分掰碎拆剁裂劈割断砍撕摔][成为作了]{1,2}", "[切掰剁]", "[这那哪]", reach=4)
_PIECE_EARLIER = Before(f"{_PIECES}{IN_CLAUSE}{{0,4}}", "[吃拿夹放搬铺]了?", reach=8)
_PRICE_BEFORE = Before(f"(?:[花卖付赚赔欠省涨降价费钱薪租值收找借]|便宜|贵|只要){IN_CLAUSE}{{0,2}}")
_PRICE_AFTER = After("[一1每/]", "多", "[就能]?买")


def read_prefixed(text: str, start: int) -> Match | None:
    """A sum whose currency comes first."""
    prefix = _PREFIX.match(text, start)
    numeral = prefix and read_numeral(text, prefix.end())
    if not prefix or not numeral:
        return None
    if not prefix["sign"] and _EXCHANGE_RATE.at(text, start):  # 每美元7.2元
        return None
    amount = with_unit(text, numeral)
    if amount and amount.unit in CURRENCIES:
        found = _read_sum(text, amount, _currency(prefix))
    elif prefix["sign"] or _is_sum(text, start, numeral, amount):
        letters = _LETTERS.match(text, numeral.end)  # $5m
        end, number = (letters.end(), None) if letters else (numeral.end, numeral.value)
        found = valued(start, end, "MONEY", number, _currency(prefix))
    else:
        return None
    value = f"-{found.value}" if prefix["minus"] and found.value else found.value
    return found._replace(start=start, value=value)


def _currency(prefix: re.Match[str]) -> str:
    if prefix["name"]:
        return CURRENCIES[prefix["name"]]
    sign = prefix["sign"].replace(" ", "")
    return "TWD" if sign == "nt" else CURRENCIES.get(sign, UNKNOWN)


def _is_sum(text: str, start: int, numeral: Numeral, amount: Amount | None) -> bool:
    """Whether a number after a currency's name is a sum of it, unlike in 美元3年来."""
    if amount or _NOT_A_SUM.at(text, numeral.end):
        return False
    name = text[start : numeral.start].rstrip(" -")
    if name.isascii():
        return True
    if CURRENCIES.get(name) == UNKNOWN:
        return False
    if any(scale in numeral.written for scale in "百千万亿兆佰仟"):
        return True
    return numeral.written[0].isascii() and name[-1] in "币金"


def read_money(text: str, amount: Amount) -> Match | None:
    """A sum whose currency comes last."""
    numeral = amount.numeral
    if amount.unit in COINS:
        return _read_coins(text, amount)
    found = _read_sum(text, amount, None)
    if amount.unit != "块" or found.end > amount.end:
        return found
    if _PIECE_AFTER.at(text, amount.end) or _PIECE_BEFORE.at(text, numeral.start):
        return valued(numeral.start, amount.end, "QUANTITY", numeral.value, "块")
    return found if _is_price(text, amount) else found._replace(value=None)


def _is_price(text: str, amount: Amount) -> bool:
    """块 counts pieces too, though seldom many."""
    numeral = amount.numeral
    if _PRICE_BEFORE.at(text, numeral.start) or _PRICE_AFTER.at(text, amount.end):
        return True
    if numeral.value is None or numeral.value > 12 or "." in numeral.written:
        return True
    return bool(_NO_NOUN.match(text, amount.end)) and not _PIECE_EARLIER.at(text, numeral.start)


def _read_sum(text: str, amount: Amount, prefixed: str | None) -> Match:
    number, end, currency = amount.numeral.value, amount.end, CURRENCIES[amount.unit]
    if currency == "元":
        number, end = _with_change(text, amount)
    elif more := _OTHER_COINS.match(text, end):
        number, end = None, more.end()
    elif half := read_half(text, end):
        number, end = with_decimals(number, half.digits), half.end
    if currency in USUAL and (suffix := _SUFFIX.match(text, end)):  # 5万元美金
        currency, end = CURRENCIES[suffix["name"]], suffix.end()
    if exactly := _EXACTLY.match(text, end):
        end = exactly.end()
    if prefixed and currency in USUAL:  # 港币100元
        currency = prefixed
    elif prefixed and prefixed not in USUAL and prefixed != currency:  # 人民币100美元
        currency = UNKNOWN
    return valued(amount.numeral.start, end, "MONEY", number, currency)


def _with_change(text: str, amount: Amount) -> tuple[Decimal | None, int]:
    """The whole of 八元八角八分, 五元零八分, 三块五毛五 or 三块五, and where it ends."""
    number, end = amount.numeral.value, amount.end
    if tenths := _TENTHS.match(text, end):
        cents, end = _read_cents(text, tenths.end())
        return (None if len(cents) > 1 else with_decimals(number, tenths["digit"] + cents)), end
    if last := _CENTS.match(text, end):
        return with_decimals(number, last["digits"].zfill(2)), last.end()
    if more := _OTHER_COINS.match(text, end):
        return None, more.end()
    if amount.unit.endswith("钱"):
        return number, end
    if amount.unit != "块" and _LIST_MARK.match(text, end):  # 押金2000元2、租金
        return number, end
    if tail := read_half(text, end) or read_tail(text, end):
        # People say 9块9包邮, but digits between 元 and a noun may as well count the noun.
        is_change = len(tail.digits) <= 2 and (amount.unit == "块" or _NO_NOUN.match(text, tail.end))
        return (with_decimals(number, tail.digits), tail.end) if is_change else (None, end)
    return number, end


def _read_cents(text: str, position: int) -> tuple[str, int]:
    """The digits that follow 角 or 毛, if any, and where they end."""
    if cents := _CENTS.match(text, position):
        return cents["digits"], cents.end()
    return read_tail(text, position) or ("", position)


def _read_coins(text: str, amount: Amount) -> Match | None:
    """五毛钱, 三毛五 or 8分钱."""
    numeral = amount.numeral
    number = times(numeral.value, COINS[amount.unit])
    cents, end = _read_cents(text, amount.end) if amount.unit in ("角", "毛") else ("", amount.end)
    if amount.unit == "角" and numeral.written in "一二两三四五六七八九十":
        # 三角 is a triangle, also in 长三角一体化.
        has_cents = cents and (text[end - 1] in "分钱" or _NO_NOUN.match(text, end))
        if not has_cents:
            return None
    if cents:
        added = with_decimals(Decimal(0), "0" + cents) if len(cents) == 1 else None
        number = None if number is None or added is None else EXACT.add(number, added)
    return valued(numeral.start, end, "MONEY", number, "元")
