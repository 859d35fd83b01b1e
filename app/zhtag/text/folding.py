"""Folding of width, case and script, one code point to one, so that offsets never move."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from zhtag.text.arrays import Codes
from zhtag.text.characters import CODE_POINTS, SPACE, shapes


def _narrow_lower(character: str) -> str:
    # Going through upper case unites letters that share a capital, such as σ and ς.
    narrow = unicodedata.normalize("NFKC", character)
    character = narrow if len(narrow) == 1 else character
    upper = character.upper()
    return (upper if len(upper) == 1 else character).lower()[0]


@cache
def folds() -> Codes:
    """`folds()[code point]` is the one that stands for all of its widths, cases and scripts."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    visible = [code for code in np.flatnonzero(shapes()[:0x32400] > SPACE).tolist() if code >> 11 != 0x1B]
    # One character a line, so that OpenCC finds no phrases.
    lines = "\n".join(_narrow_lower(chr(code)) for code in visible)
    table[visible] = [ord(line[0]) for line in opencc.OpenCC("t2s").convert(lines).split("\n")]
    # A simplified form may itself be the traditional form of another.
    for _ in range(2):
        table = table[table]
    return table
