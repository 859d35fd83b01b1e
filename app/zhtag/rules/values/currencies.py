"""The names of currencies, and which one a text means by 元, ¥ or $."""

import re
from collections.abc import Iterator

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.patterns import HAN, IN_CLAUSE, Before, any_of, either, table

# A name that several countries' money goes by, so that the amount has no value.
UNKNOWN = "?"
SYMBOLS = "¥$€£₩₹"
# Units that name no country, and the currency that each is taken for in Simplified text.
USUAL = {"元": "CNY", "¥": "CNY", "$": "USD"}

CURRENCIES = table(
    """
    元 元 圆 块 块钱 元钱; ¥ ¥; $ $;
    CNY 人民币 rmb cny cn¥; USD 美元 美金 美圆 美刀 美币 usd us$ u$; EUR 欧元 eur €; GBP 英镑 镑 gbp £;
    JPY 日元 日圆 日币 円 jpy jp¥; KRW 韩元 韩圆 韩圜 韩币 krw ₩; HKD 港元 港圆 港币 港纸 hkd hk$;
    TWD 台币 新台币 twd ntd nt$; MOP 澳门元 澳门币 葡币 mop$; AUD 澳元 澳币 澳大利亚元 aud a$ au$;
    CAD 加元 加币 加拿大元 cad ca$ c$; SGD 新元 新币 坡币 新加坡元 新加坡币 sgd s$ sg$;
    NZD 新西兰元 纽币 纽元 nzd nz$; CHF 瑞士法郎 瑞郎 chf; RUB 卢布; THB 泰铢 泰币 thb; VND 越南盾 越盾 vnd;
    INR 印度卢比 inr ₹; IDR 印尼盾 idr; MYR 林吉特 令吉 马币 myr; BRL 雷亚尔 r$; ZAR 兰特;
    ? 法郎 马克 卢比 比索 披索 克朗 里拉 第纳尔 先令 美分 欧分 便士 旧台币 法币 金圆券 银元 银圆
    """
)
NAMES = [name for name, code in CURRENCIES.items() if code not in USUAL]

_NAME = any_of(name for name in NAMES if not name.isascii())
_FILLER = either("[ :()约为是共计达近逾]", "大[约概]", "[合总]计", "超过", "高达", "将近", "下同", "[金总]额")
_NAMED_EARLIER = Before(f"(?P<name>{_NAME})(?:(?P<filler>{_FILLER}{{0,6}})|{IN_CLAUSE}{{1,8}})", reach=14)
_NAMED_LATER = re.compile(rf" ?[(的] ?(?P<name>{any_of(NAMES)})(?![a-z]| ?约? ?[0-9])")
_UNLISTED_LATER = re.compile(f"(?![的硬纸金银代钱外]){HAN}{{1,3}}(?<![硬纸金银代钱货])币")
# On a line with Japanese, or with these currencies, 元, ¥ and $ may stand for other money.
_ELSEWHERE = re.compile(r"[ぁ-ゖァ-ヺ]|[台港葡]币|澳门[币元]|(?:nt|hk|mop)\$")
_HAN = re.compile(HAN)


def with_currencies(plain: Plain, values: list[Match]) -> Iterator[Match]:
    """Replaces 元, ¥ and $ by the code of a currency, wherever the line shows which is meant."""
    line_end = previous_end = 0
    is_mainland = True
    for found in values:
        if found.label == "MONEY" and found.value and found.value[-1] in USUAL:
            if found.start >= line_end:
                line_start, line_end = _line(plain.text, found.start)
                is_mainland = _is_mainland(plain, line_start, line_end)
            number, unit = found.value.split()
            currency = _named_nearby(plain.text, found, previous_end, unit)
            if currency is None:
                currency = USUAL[unit] if is_mainland else unit
            yield found._replace(value=None if currency == UNKNOWN else f"{number} {currency}")
        else:
            yield found
        previous_end = found.end


def _named_nearby(text: str, found: Match, floor: int, unit: str) -> str | None:
    if later := _NAMED_LATER.match(text, found.end):  # 500元（港币）
        code = CURRENCIES[later["name"]]
        # 500元的美金 may be dollars, or their price.
        return unit if "的" in later[0] and code != USUAL[unit] else code
    if _UNLISTED_LATER.match(text, found.end):  # 100万元菲币
        return unit
    if earlier := _NAMED_EARLIER.at(text, found.start, floor):
        code = CURRENCIES[earlier["name"]]
        # 港币约500元 is in that currency, but 美元为7.2元 and 每港币约0.9元 are its price.
        is_rate = earlier["name"][-1] not in "币金" or text.endswith(("每", "兑"), 0, earlier.start())
        if earlier["filler"] is not None and not is_rate:
            return code
        if code != USUAL[unit]:  # 美金我有200块
            return unit
    return None


def _line(text: str, position: int) -> tuple[int, int]:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def _is_mainland(plain: Plain, start: int, end: int) -> bool:
    """Whether this part has no Traditional character, and no other sign of being from elsewhere."""
    folded = plain.text[start:end]
    if _ELSEWHERE.search(folded):
        return False
    folded_away = set(map(plain.written, range(start, end))) - set(folded)
    # The mainland's character set has a few that fold too, such as the 乾 of 乾隆.
    return all(each.encode("gb2312", "ignore") for each in folded_away if _HAN.match(each))
