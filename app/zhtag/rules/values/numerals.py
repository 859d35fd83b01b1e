"""Where a numeral ends. It takes all that may belong to it, so that no part is valued as the whole."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from zhtag.rules.values.arithmetic import evaluate
from zhtag.rules.values.patterns import HAN, NO_NOUN, either

DIGITS = "零〇一二三四五六七八九"
CAPITALS = "壹贰叁肆伍陆柒捌玖拾佰仟"
NUMERALS = f"{DIGITS}两十廿卅百千万亿{CAPITALS}"
THREE = "参(?=[拾佰仟万亿][元圆拾佰仟万亿零壹贰参肆伍陆柒捌玖])"  # The Traditional form of 叁 folds to 参.
_SCALES = "十廿卅百千万亿兆拾佰仟"


class Numeral(NamedTuple):
    """A numeral, or a range, fraction or power of them. `value` is None unless it is one exact number."""

    start: int
    end: int
    written: str
    value: Decimal | None


_INTEGER = either(
    "[0-9]{1,3}(?:,[0-9]{3}){1,6}",
    "[0-9]{1,3}(?:[ ，']|, )0[0-9]{2}(?:[ ，'][0-9]{3}){0,4}",  # No number of its own starts with 0.
    "(?<![a-z] )[0-9]{1,3}(?: [0-9]{3}){1,5}",  # But not iPhone 15 256GB.
    "[0-9]{1,18}",
)
_ARABIC = either(rf"{_INTEGER}(?:\.[0-9]{{1,18}})?", r"\.[0-9]{1,18}") + r"(?![0-9]|\.[0-9])"

# Each scale also starts units and other words.
SCALE = either(
    "[亿拾佰仟]",
    "万(?!科(?![技研学])|达(?![到成])|圣节)",
    "百(?!分[之点比百]|[帕度科货姓])",
    "千(?![克米瓦卡焦帕伏赫]|分[之点]|万[别不要])",
    "(?<=万[0-9一二两三四五六七八九])千|(?<=万 [0-9] )千",  # 一万五千克 is in grams.
    "(?<=[一二两三四五六七八九])(?<![十百千点零].)千(?=米)",  # 五千米 is in metres.
    "兆(?![瓦赫帕焦字比]|欧(?!元))",
    "(?<![0-9]{2})(?<![0-9]{2} )[十廿卅]",
)
# Where 一 starts the next word instead: 三千一个月, 五万一定, 三千五一平, 2万一平.
_ONE_APART = either(
    "(?<=[百千万亿])一 ?(?:个?(?:月|小时|星期|礼拜|学期)|[天年周晚夜次]|分钟)",
    "(?<=[百千万亿])一[共定起直样般下些旦并律]",
    "(?<=[十百千万][一二三四五六七八九])一",
    "(?:(?<=[0-9][千万亿])|(?<=[0-9] [千万亿]))一",
)
_CHINESE_DIGIT = either(
    f"一(?=[十百千万])|(?!{_ONE_APART})一",
    "[〇二三四五六七八九壹贰叁肆伍陆柒捌玖]",
    "零(?![下售件食钱用花头])",
    "两(?= ?[百千万亿])",  # Otherwise it is the weight, or counts the next word,
    f"(?<![十百千万].)(?<=一)两(?={HAN})(?![黄白银金重的酒米饭])",  # except in 一两天.
    "(?<=[拾佰仟万亿零])参(?=[拾佰仟万亿元圆])",
)
# After these, digits that follow a scale are a value of their own: 10万 5G, 3万5%, 2万3、租金.
_OWN_VALUE = either(
    "[a-z]|:[0-9]",
    " ?(?:[%月号点时]|日(?![元圆币]))",
    "(?<!00) ?年",  # A year, unlike the length of time 1万5000年.
    "(?<=19[0-9]{2}|20[0-9]{2})(?<!2000)[/-][01]",  # A date in digits.
    f"(?<![0-9]{{3}})[、.)] ?{HAN}",  # A list mark.
)
_AFTER_ROUND_NUMBER = f"(?<=[0{_SCALES}]) ?"
_AFTER_ANY_NUMBER = f"(?:(?<=[0-9{_SCALES}])|(?<=[{NUMERALS}点][{NUMERALS}])) ?"
_ROUGH_PIECE = either(
    f"{_AFTER_ANY_NUMBER}(?:多(?![少数云地国项])|余(?![额下]))",
    f"{_AFTER_ROUND_NUMBER}多(?=[国项])",
    f"{_AFTER_ROUND_NUMBER}好?几(?![乎率何])",
    f"{_AFTER_ROUND_NUMBER}数(?=[万亿年天个人名])",
    f"{_AFTER_ROUND_NUMBER}来(?=[个块天年岁人斤米分万亿家次])",
    "(?<=[百千万])把(?=[块人个年])",
    " ?点[几多]",
)
_NEXT_PIECE = either(
    f" ?(?:个[多半]? ?(?=亿))?{SCALE}",
    "(?<=[0-9])[kw](?= ?[元块])",  # 2w块 is 2万块.
    f"(?:(?<={HAN})|(?<=[{_SCALES}]) ){_CHINESE_DIGIT}",
    f"(?<=[{_SCALES}零]) ?{_ARABIC}(?!{_OWN_VALUE})",
    f"(?<=[{NUMERALS}])[点.·][{DIGITS}]{{1,18}}(?![十刻])",  # Decimals, and not minutes.
    _ROUGH_PIECE,
)
_FIRST_PIECE = either(_ARABIC, f"(?:[数上几](?=[十百千万亿]))?[{NUMERALS}]", THREE)
_NUMERAL = re.compile(f"{_FIRST_PIECE}{_NEXT_PIECE}{{0,40}}")

_PLAIN_DIGITS = re.compile("[0-9.]+")
_ROUGH_WORD = re.compile("[上多余来把好半]|(?<=十几)[二三]十")
_ROUGH_DIGIT = re.compile("[数几]|一两|两三|二三|三[四五]|四五|五六|六七|七八|八九")
_LARGE = re.compile("[一二两三四五六七八九十]{1,3}亿[一二两三四五六七八九]千[^ ]*$")  # 三亿五千 drops its 万.
_SPACE_AFTER_SCALE = re.compile(f"(?<=[{_SCALES}]) (?![{_SCALES}多余几])")
_DOUBTFUL = re.compile(
    either(
        "^[百千万亿][^万亿]",  # 百八十 is "a hundred or so".
        r"^[0-9]{1,3} [1-9][0-9]{2}(?! ?[0-9])",  # 12 500 may be two numbers,
        r"^[0-9]{3}(?: [1-9][0-9]{2})+(?! ?[0-9])",  # and 100 200 300 three.
        f"[^ ][{_SCALES}] [^{_SCALES} ]+$",  # So may 5万 3000, unlike the evenly spaced 5 万 3000.
    )
)
# After a shortened numeral such as 两万一, these make its last digit as likely a count of its own.
_SHORTENED = re.compile("[百千万亿] ?[1-9一二三四五六七八九]$")
_ENDS_IN_ONE_OR_APART = "(?:(?<=[一1])|(?<= .))"
_CURRENCY = " ?(?:[元块]|[美港欧日台][元币金]|人民币)"
_COUNTED = re.compile(either(" ?[年天周个人次名位]", f"{_ENDS_IN_ONE_OR_APART}(?!{NO_NOUN}|{_CURRENCY})"))


def read_single(text: str, start: int) -> Numeral | None:
    match = _NUMERAL.match(text, start)
    if not match:
        return None
    written = match[0]
    if _PLAIN_DIGITS.fullmatch(written):  # The usual case needs none of the rest.
        return Numeral(start, match.end(), written, Decimal(written))
    written, value, is_number = _understood(written)
    end = start + len(written)
    if not is_number:
        return None
    if value is not None and _SHORTENED.search(written) and _COUNTED.match(text, end):
        value = None
    return Numeral(start, end, written, value)


@lru_cache(4096)
def _understood(written: str) -> tuple[str, Decimal | None, bool]:
    """As much of `written` as is one numeral, its value, and whether it is a number at all."""
    is_number = _is_well_formed(written)
    if not is_number and (spaces := list(_SPACE_AFTER_SCALE.finditer(written))):
        return _understood(written[: spaces[-1].start()])  # 3万 5万 is a list.
    value = None if _DOUBTFUL.search(written) else evaluate(written)
    # Chinese numerals that break the grammar are an idiom or a name, such as 七七八八.
    return written, value, is_number or written[0].isascii()


def _is_well_formed(written: str) -> bool:
    """Be it exact or rough."""
    if written.startswith("万") and not written.startswith(("万亿", "万余", "万多", "万把")):
        return written == "万"
    if _LARGE.match(written):
        return True
    # A rough numeral is well formed if it would be with an exact digit: 十几万 as 十三万.
    example = _ROUGH_DIGIT.sub("三", _ROUGH_WORD.sub("", written), count=1)
    return evaluate(written) is not None or evaluate(example) is not None
