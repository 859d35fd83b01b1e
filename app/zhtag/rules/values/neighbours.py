"""The last check: an amount that is only part of an expression has no value."""

import re

from zhtag.rules.match import Match
from zhtag.rules.values.numerals import DIGITS, NUMERALS, SCALE
from zhtag.rules.values.patterns import HAN, either

# 5万+ is "over", unlike 38+8 and 5元+运费.
_PLUS = either(r"(?<=[0万])\+(?! ?[0-9a-z¥$(])", rf"\+(?! ?[0-9a-z¥$(]| ?{HAN})")
_AFTER_DUO = "[了的前后来才就没未不都还也在高长重远深宽大内里]|时间|以[来前后]"
# 一年多 and 五块多钱 are rough, though their numerals are exact. These endings join the span.
_AND_MORE = re.compile(
    either(
        f"多(?:钱|一?点|一些|(?!{HAN}|[0-9])|(?={_AFTER_DUO}))",
        "有余|出头|挂零|好几",
        "(?<=[块元米毛])几(?![乎次个天年率何百十千万])",
        "(?<=[年月天时里米斤元])余(?![额下])",
        _PLUS,
    )
)
# The second group of 1，280元, whose comma may group digits or part two numbers.
_LAST_GROUP = "[0-9]{3}(?![0-9])[^，]?[元块万亿]"
# These look behind the start of an amount, for the beginning of its expression.
_BEGAN_EARLIER = re.compile(
    either(
        "(?<=[十百千万亿兆])(?=[0-9])",
        "(?<=几)(?![一两])",
        "(?<=[0-9][.,·'点⁄一])(?=[0-9])",  # 1,2345元, 3点5万, 60一70年
        f"(?<=[{DIGITS}十][.·点])(?![一两])",
        f"(?<=[0-9]，)(?<![0-9]{{4}}，)(?={_LAST_GROUP})",
        r"(?<=[^\n 。;:，,][0-9]\. )(?=[0-9])",  # 为3. 5万, where 3. is no list mark.
        r"(?<=[0-9] \.)|(?<=[0-9] \. )|(?<=[0-9] )(?=\.)",  # 3 .5万
        "(?<=[0-9] )(?=0[0-9])",  # 1234 000元
        "(?:(?<=数)|(?<=数 ))(?=10{1,3} ?[万亿年天个人])",  # 数10万
        r"(?<=[\^√±⁄¼-¾⅐-⅞])|(?<=[\^√±] )",
        "(?<=根号|分之|正负)|(?<=根号 |分之 )",
        "(?<=[大小多])(?<![扩加强缩最].)(?=半)",  # 大半年
    )
)
# These look past its end, for the rest.
_GOES_ON = re.compile(
    either(
        r"[⁰¹²³⁴-⁹]| ?\^",
        f" ?(?:出头|有余)|{_PLUS}",
        f"多(?![少次地名家位个人处国项种款出数为半云于0-9{NUMERALS}])|(?<=成)多",  # 2岁多孩子
        "(?<=[0-9])[,'·一][0-9]",
        r"(?<=[0-9])(?:\. | \. ?| ?点 ?)[0-9]",
        "(?<=[0-9]) 0[0-9]",
        f"(?<=[0-9])(?<![0-9]{{4}})，{_LAST_GROUP}",
        "(?<=[十百千万亿兆])[0-9]",
        f"(?<=[{NUMERALS}])[二三四五六七八九十百千万亿]",
        f"(?<=[0-9{NUMERALS}])[ \t(]{{1,8}}(?=[百千万亿]){SCALE}",  # 500（万元）
        "(?<=[米块度秒])[0-9]{1,3}[/:,~-]",  # 1米8/70kg
        "(?<=米)[5-9五六七八九]{1,2}个[子头]",
    )
)
# Between the numbers of a list whose unit is written once, at its end: 25.5、21.9和19.3万股.
_LIST_JOINT = re.compile(" ?(?:[、和或及与/]|或者|以及|还是|[提增加涨升降减跌][高加长低少]?[到至]) ?")
_SCALED = re.compile("[0-9] ?[千万亿兆]")


def checked(text: str, found: Match) -> Match:
    """The amount, with no value if its neighbours show that there is more to it."""
    if found.label != "NUMBER" and (more := _AND_MORE.match(text, found.end)):
        return found._replace(end=more.end(), value=None)
    if found.value is None:
        return found
    if _BEGAN_EARLIER.match(text, found.start) or _GOES_ON.match(text, found.end):
        return found._replace(value=None)
    return found


def drop_shared_scales(text: str, values: list[Match]) -> None:
    """Takes the value from each number that may share the 万 or the % of a later one."""
    later: Match | None = None  # The next value, if it has such a scale or shares one.
    for index in reversed(range(len(values))):
        found = values[index]
        if later and _may_share(text, found, later):
            values[index] = found._replace(value=None)
            later = found
        elif found.label == "PERCENT" or _SCALED.search(text, found.start, found.end):
            later = found
        else:
            later = None


def _may_share(text: str, found: Match, later: Match) -> bool:
    is_bare = found.label == "NUMBER" and text[found.end - 1].isdecimal()
    return is_bare and bool(_LIST_JOINT.fullmatch(text, found.end, later.start))
