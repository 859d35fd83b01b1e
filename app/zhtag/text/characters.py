"""What each code point is to the rules, whatever model is loaded."""

import re
from functools import cache

import numpy as np

from zhtag.text.arrays import Bools, Bytes, code_points

CODE_POINTS = 0x110000

# A shape is one byte that stands for a character, so that patterns run on bytes. Printable ASCII and its
# full-width forms are themselves, except that letters are lower case (upper case if full-width), other
# alphabets are "x", and digits are "0" ("1" if full-width). Shapes above SPACE are visible.
INVISIBLE = 0x00
LINE_BREAK = 0x0A
SPACE = 0x20
OTHER = 0x80
WIDE_COMMA = 0x81
WIDE_QUESTION = 0x82
MARK = 0x83  # Punctuation, symbols and emoji beyond ASCII, but for the following.
DOT = 0x84  # Of a foreign name.
DASH = 0x85
UNIT_SIGN = 0x86  # After a number: ‰, ℃.
STAND_IN = 0x87  # For a character: 二○○一年, 赵××.
UNCOMMON = 0xFF  # No shape: see `common_shapes`.

# Scripts written without spaces have no "word of letters" to protect.
_LETTER = r"[\p{L}--[\p{Ideographic}\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Bopomofo}\p{Yi}]]"
CLUSTERING = (
    r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=RI}\p{GCB=L}\p{GCB=V}\p{GCB=T}]"
)


@cache
def _planes() -> tuple[tuple[int, str], ...]:
    # The other planes hold only ideographs and private use, and scanning them would slow the start.
    ranges = ((0, 0x20000), (0xE0000, 0xE1000))
    return tuple(
        (low, np.arange(low, high, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass"))
        for low, high in ranges
    )


def matching(character_class: str) -> Bools:
    import regex  # Slow to import, and texts of common characters never need it.

    found = np.zeros(CODE_POINTS, np.bool_)
    for low, characters in _planes():
        for run in regex.finditer(character_class + "+", characters, regex.V1):
            found[low + run.start() : low + run.end()] = True
    return found


@cache
def shapes() -> Bytes:
    table = np.full(CODE_POINTS, OTHER, np.uint8)
    table[matching(_LETTER)] = ord("x")
    table[matching(r"[\p{P}\p{S}\p{Extended_Pictographic}]")] = MARK
    table[matching(r"\p{Nd}")] = ord("0")
    table[matching(r"[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]")] = INVISIBLE
    table[matching(r"[\p{White_Space}\x1f]")] = SPACE
    table[matching(r"[\n-\r\x1c-\x1e\x85\u2028\u2029]")] = LINE_BREAK
    _set_named_shapes(table)
    return table


@cache
def common_shapes() -> Bytes:
    """`shapes` without Unicode's tables, which are slow to read. It is UNCOMMON where they are needed."""
    table = np.full(CODE_POINTS, UNCOMMON, np.uint8)
    table[0x4E00:0xA000] = table[ord("〇")] = OTHER
    table[code_points("、。“”‘《》〈〉「」『』【】〔〕…―￥")] = MARK
    table[code_points(" \t\xa0\u3000")] = SPACE
    table[code_points("\n\r")] = LINE_BREAK
    _set_named_shapes(table)
    return table


def _set_named_shapes(table: Bytes) -> None:
    printable = bytes(range(0x21, 0x7F))
    table[0x21:0x7F] = list(re.sub(rb"\d", b"0", printable.lower()))
    table[0xFF01:0xFF5F] = list(re.sub(rb"\d", b"1", printable.upper()))
    # These are Chinese punctuation, not the full-width spelling of a URL's or number's.
    table[code_points("！；（）")] = MARK
    table[ord("·")] = DOT
    table[code_points("‐‑–—∶")] = DASH
    table[code_points("‰℃℉°′″")] = UNIT_SIGN
    table[code_points("○◯×□")] = STAND_IN
    table[ord("，")] = WIDE_COMMA
    table[ord("？")] = WIDE_QUESTION
    table[ord("’")] = ord("`")


@cache
def clustering() -> Bools:
    """Code points that can share a grapheme cluster with a neighbour."""
    return matching(CLUSTERING)
