"""Where a numeral ends. It takes all that may belong to it, so that no part is valued as the whole."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from zhtag.rules.values.arithmetic import divided, evaluate
from zhtag.rules.values.patterns import HAN, NO_NOUN, TO, either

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
    "[a-z]|:[0-9]|(?<=19[0-9]{2}|20[0-9]{2})(?<!2000)[/-][01]",
    " ?(?:[%月号点时]|日(?![元圆币]))",
    "(?<!00) ?年(?<!00 年)",
    f"[、.)] ?{HAN}(?<![0-9]{{3}}..)",
)
_NEXT_PIECE = either(
    f" ?(?:个[多半]? ?(?=亿))?{SCALE}",
    "(?<=[0-9])[kw](?= ?[元块])",
    f"(?:(?<={HAN})|(?<=[{_SCALES}]) ){_CHINESE_DIGIT}",
    f"(?<=[{_SCALES}零]) ?{_ARABIC}(?!{_OWN_VALUE})",
    f"(?<=[{NUMERALS}])[点.·][{DIGITS}]{{1,18}}(?![十刻])",
    # The rest make it rough.
    " ?点[几多]",
    f"(?<=[0{_SCALES}]) ?(?:好?几(?![乎率何])|数(?=[万亿年天个人名])|来(?=[个块天年岁人斤米分万亿家次]))",
    f"(?:(?<=[0-9{_SCALES}])|(?<=[{NUMERALS}点][{NUMERALS}])) ?(?:多(?![少数云地国项])|余(?![额下]))",
    f"(?<=[0{_SCALES}]) ?多(?=[国项])",
    "(?<=[百千万])把(?=[块人个年])",
)
_FIRST_PIECE = either(_ARABIC, f"(?:[数上几](?=[十百千万亿]))?[{NUMERALS}]", THREE)
_NUMERAL = re.compile(f"{_FIRST_PIECE}{_NEXT_PIECE}{{0,40}}")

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
_COUNTED = re.compile(
    either(
        f"(?:(?<=[一1])|(?<= .))(?!{NO_NOUN}| ?(?:[元块]|[美港欧日台][元币金]|人民币))",
        " ?[年天周个人次名位]",
    )
)

_POWER = either(
    r" ?(?:\^|\*\*) ?[({]?[-+]?[0-9.]{1,6}[)}]?",
    "[⁻−]?[⁰¹²³⁴-⁹]{1,4}",
    f" ?的 ?[-负]?[0-9n{NUMERALS}]{{1,5}} ?次[方幂]",
    " ?的[平立]方(?![米公])",
)
# What makes a numeral part of a larger number that is not worked out.
_BEYOND = re.compile(
    either(
        rf"(?: ?[×x*乘]以? ?(?:10|十))?{_POWER}",
        " ?[¼-¾⅐-⅞]",
        "(?: | ?又 ?)[0-9][/⁄][0-9]{1,2}(?![0-9/])",
        f" ?又 ?[0-9{NUMERALS}]{{1,4}} ?分之 ?[0-9{NUMERALS}]{{1,4}}",
        " ?(?:thousand|million|billion|trillion|mn|bn)(?![a-z])",
    )
)
_JOINT = re.compile(
    either(
        " ?分之 ?",
        "[/⁄]| / ",  # 3/5 may be a date or a score.
        f"(?: ?%)?{TO}(?:[-负]|零下 ?)?",
        " ?± ?",
        "(?P<comma>、)",
    )
)
# Two digits in a row are a guess: 五、六十岁, 3、4天.
_GUESS = re.compile(
    either(
        "一、[二两]|[二两]、三|三、四|四、五|五、六|六、七|七、八|八、九",
        "(?<![0-9.、])(?:1、2|2、3|3、4|4、5|5、6|6、7|7、8|8、9)0{0,2}(?![0-9.,])",
    )
)
_MAY_JOIN = re.compile(r" ?[-~至到分/⁄%±、^*×x乘的又0-9⁻−⁰¹²³⁴-⁹¼-¾⅐-⅞tmb]")


def read_numeral(text: str, start: int) -> Numeral | None:
    first = _read_single(text, start)
    if first is None or not _MAY_JOIN.match(text, first.end):
        return first
    end, value = first.end, first.value
    parts = [first]
    # The longest is a range of fractions, such as 四分之一到三分之一.
    while len(parts) < 4 and (part := _joined_to(text, parts[-1])):
        parts.append(part)
        end, value = part.end, None
    if len(parts) == 2 and "分之" in text[first.end : end]:
        value = divided(parts[1].value, first.value)
    if beyond := _BEYOND.match(text, end):
        end, value = beyond.end(), None
    return Numeral(start, end, text[start:end], value)


def _joined_to(text: str, first: Numeral) -> Numeral | None:
    """The other numeral of a fraction, a range or a guess."""
    joint = _JOINT.match(text, first.end)
    if not joint or (joint["comma"] and not _GUESS.match(text, first.end - 1)):
        return None
    return _read_single(text, joint.end())


def _read_single(text: str, start: int) -> Numeral | None:
    match = _NUMERAL.match(text, start)
    if not match:
        return None
    written = match[0]
    if written.isdecimal() and written.isascii():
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
    example = _ROUGH_DIGIT.sub("三", _ROUGH_WORD.sub("", written), count=1)
    return evaluate(written) is not None or evaluate(example) is not None
