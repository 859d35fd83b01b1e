"""Whether the - or 负 before an amount makes it negative."""

from zhtag.rules.match import Match
from zhtag.rules.plain import Plain
from zhtag.rules.values.patterns import HAN, Before

_MARKS = ("-", "负", "零下", "- ", "负 ", "零下 ")
_MARK = Before("-|负|零下", reach=3)
# Plain text has one hyphen for every dash. These were written as a minus may be.
_MINUS_SIGNS = "-−－﹣–"
_NEGATIVE_CUE = Before(
    "[为是到至于达得约成了有计乘以加减和与及或]",
    "[同环]比|[涨跌增降]幅|增[长速]|变[动化]|[温率值额差分]|温度|海拔|最[低高]",
    "利润|净利|[收损]益|盈[亏利余]|亏损|结余|流[入出量]|现金流|资产|收入|支出|合计|库存",
)
_OPENING = Before(r"(?<![^\n])", r"[\t，,。;:、(\[{=<>≤≥≈~+×*/“「]", reach=2)
# A dash after one of these joins a range or a code.
_JOINING = Before("[0-9a-z%)°℃-]", reach=2)
_WORD = Before(HAN, reach=2)
_WORD_WITH_FU = Before("[胜欺背肩担自辜抱身不0-9]", reach=2)


def with_sign(plain: Plain, found: Match, floor: int) -> Match | None:
    """The amount with its sign, or None if it is part of a name. The value before it ends at `floor`."""
    text = plain.text
    mark = text.endswith(_MARKS, floor, found.start) and _MARK.at(text, found.start, floor)
    if not mark:
        return found
    position = mark.start()
    negative = found._replace(start=position, value=_negated(found.value))
    doubtful = found._replace(value=None)
    is_temperature = text.endswith(("℃", "°c", "℉", "°f", "度"), 0, found.end)

    if mark[0].startswith("零下"):
        return negative
    if mark[0].startswith("负"):
        if _WORD_WITH_FU.at(text, position):
            return found
        is_clear = is_temperature or not _WORD.at(text, position) or _NEGATIVE_CUE.at(text, position)
        return negative if is_clear else doubtful

    follows_value = floor > 0 and position - floor <= 1 and not text[floor:position].strip()
    if follows_value or _JOINING.at(text, position):
        # In 5 -3 and 3℃ -5℃, the dash clings to the second number alone.
        is_lopsided = text[position - 1] == " " and mark[0] == "-"
        return doubtful if is_lopsided else found
    is_cued = is_temperature or _NEGATIVE_CUE.at(text, position)
    if mark[0] == "- " or plain.written(position) not in _MINUS_SIGNS:
        return doubtful if is_cued else found
    if is_cued or _OPENING.at(text, position):
        return negative
    follows_space = text[position - 1] == " "
    if found.label == "NUMBER" and not follows_space:  # 铀-235 is a name.
        return None
    # 耳机-299元 is a price, but a large sum may be a loss.
    is_large = any(scale in text[found.start : found.end] for scale in "万亿")
    return found if found.label == "MONEY" and not (follows_space or is_large) else doubtful


def _negated(value: str | None) -> str | None:
    if value is None or value.startswith("-"):
        return None
    is_zero = value.split()[0] == "0"
    return value if is_zero else f"-{value}"
