"""Folding of width, case and script, one code point to one, so that offsets never move."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from zhtag.text.arrays import Codes
from zhtag.text.characters import CODE_POINTS, matching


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
    changeable = matching(r"[\p{Cased}\P{Decomposition_Type=None}]").nonzero()[0].tolist()
    changeable += range(0x2F800, 0x2FA1E)  # Compatibility ideographs, in a plane that `matching` skips.
    table[changeable] = [ord(_narrow_lower(chr(code))) for code in changeable]
    # One character a line, so that OpenCC finds no phrases.
    han = np.r_[0x3400:0xA000, 0x20000:0x2F800, 0x30000:0x32400]
    lines = np.column_stack([han, np.full_like(han, ord("\n"))]).astype("<u4").tobytes().decode("utf-32-le")
    table[han] = [ord(line[0]) for line in opencc.OpenCC("t2s").convert(lines).split("\n")[:-1]]
    # A simplified form may itself be the traditional form of another.
    for _ in range(2):
        table = table[table]
    return table
