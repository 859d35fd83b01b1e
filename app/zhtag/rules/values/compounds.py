"""Several numerals that are one number: ranges, guesses, fractions and powers."""

import re

from zhtag.rules.values.arithmetic import divided
from zhtag.rules.values.numerals import NUMERALS, Numeral, read_single
from zhtag.rules.values.patterns import TO, either

_POWER = either(
    r" ?(?:\^|\*\*) ?[({]?[-+]?[0-9.]{1,6}[)}]?",  # 10^5
    "[⁻−]?[⁰¹²³⁴-⁹]{1,4}",  # 10⁵
    f" ?的 ?[-负]?[0-9n{NUMERALS}]{{1,5}} ?次[方幂]",
    " ?的[平立]方(?![米公])",
)
# What makes a numeral part of a larger number that is not worked out.
_BEYOND = re.compile(
    either(
        f"(?: ?[×x*乘]以? ?(?:10|十))?{_POWER}",
        " ?[¼-¾⅐-⅞]",
        "(?: | ?又 ?)[0-9][/⁄][0-9]{1,2}(?![0-9/])",  # 1 1/2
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
# A quick test for the start of either `_JOINT` or `_BEYOND`.
_MAY_JOIN = re.compile(r" ?[-~至到分/⁄%±、^*×x乘的又0-9⁻−⁰¹²³⁴-⁹¼-¾⅐-⅞tmb]")


def read_numeral(text: str, start: int) -> Numeral | None:
    """The whole number at `start`. Of those with several parts, only a fraction in words has a value."""
    first = read_single(text, start)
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
    return read_single(text, joint.end())
