"""Characters that stand for others, which `folds` and the tables of exported models do not know."""

import re
import unicodedata
from functools import cache

# Unicode 15's Equivalent_Unified_Ideograph, from U+2E80. Text copied from a PDF often has such radicals.
_RADICALS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_KANGXI = unicodedata.normalize("NFKC", "".join(map(chr, range(0x2F00, 0x2FD6))))
_DOTS = "•・･‧∙.．"
_USUAL = (
    dict(enumerate(_RADICALS, 0x2E80))
    | dict(enumerate(_KANGXI, 0x2F00))
    | dict.fromkeys(map(ord, _DOTS), "·")
)
UNUSUAL = "".join(map(chr, _USUAL))

_HAN = "[\u2e80-\u2fd5㐀-鿿]"
_INITIAL = "[A-Za-zＡ-Ｚａ-ｚ]"
# A full stop is a name's dot only among Han characters or initials, as in 乔治．W．布什.
_TO_RESPELL = (
    f"[\u2e80-\u2fd5{_DOTS}]"
    f"(?:(?<![.．])|(?<={_HAN}.)(?={_HAN}|{_INITIAL}[{_DOTS}·])|(?<=[{_DOTS}·]{_INITIAL}.)(?={_HAN}))"
)


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_TO_RESPELL)  # Its wide ranges are slow to compile.


def respelt(text: str) -> str:
    """Radicals as their ideographs, and the dots of foreign names as ·, one code point for one."""
    return _pattern().sub(lambda match: match[0].translate(_USUAL), text)
