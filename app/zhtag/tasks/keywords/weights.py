"""How much a word says about a text: its inverse document frequency. NOTICE gives the source."""

import lzma
import re
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("weights.txt.xz")  # Each line has a weight, and then the terms that have it.
RAREST = 10.0  # The weight of a term that is not listed.

# Of Peking University's tags. A model with other tags has only the weights to go by.
_FUNCTION_TAGS, _TIME_TAG = frozenset("cdefmopqruwy"), "t"
# 今年 and 上午 only say when, while 春节 and 宋代 can be what a text is about.
_WHEN = re.compile("[今昨本当近现此年月日天周期时午晚夜晨早旬前后来往去初末]")
_NUMERAL = "0-9零〇一二两三四五六七八九十百千万亿"
# An amount or a date: 3.5亿元, 2024年, 百分之十. But 5G and 三星 are words.
_AMOUNT = re.compile(
    rf"[-+第]?\d[^a-z]*|第[{_NUMERAL}]+.?|.分之.+"
    rf"|[{_NUMERAL}点]+[多余]?[万亿]?(?:[美欧日港]?元|月份?|[年日号时点分秒岁个名位次倍])?"
)
_ADDRESS = re.compile(r"://|^www\.|.@.")


@cache
def _table() -> dict[str, float]:
    table: dict[str, float] = {}
    for line in lzma.decompress(FILE.read_bytes()).decode().splitlines():
        weight, *terms = line.split()
        table.update(dict.fromkeys(terms, float(weight)))
    return table


def weight(term: str) -> float:
    """0 for what is no keyword: a function word, one character, an amount, a URL or punctuation."""
    listed = _table().get(term)
    if listed is not None:
        return listed
    return RAREST if may_be_keyword(term) else 0


def is_function_word(term: str, tag: str) -> bool:
    return tag in _FUNCTION_TAGS or (tag == _TIME_TAG and bool(_WHEN.search(term)))


def may_be_keyword(term: str) -> bool:
    if len(term) < 2 or _AMOUNT.fullmatch(term):
        return False
    return term.isalpha() or (any(map(str.isalpha, term)) and not _ADDRESS.search(term))
