"""Folding of width, case and script, one code point to one, so that offsets never move."""

import unicodedata
from functools import cache

import numpy as np
import opencc

from zhtag.text.arrays import Codes, Ints, code_points
from zhtag.text.characters import CODE_POINTS, INVISIBLE, SPACE, matching, shapes
from zhtag.text.spelling import respelt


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


def folded(text: str) -> tuple[str, Ints]:
    """Text as it is compared, and where each of its characters came from."""
    codes = code_points(respelt(text))
    shape = shapes().take(codes)
    kept = (shape != INVISIBLE).nonzero()[0]
    space = shape[kept] == SPACE
    kept = np.delete(kept, (space[1:] & space[:-1]).nonzero()[0] + 1)
    plain = folds().take(codes[kept])
    blank = (shape[kept] <= SPACE).nonzero()[0]
    plain[blank] = shape[kept[blank]]
    return plain.tobytes().decode("utf-32-le"), kept


def terms(words: list[str]) -> list[str]:
    """Each word in lower case, half width and Simplified script, without its invisible characters."""
    return folded("\n".join([*words, ""]))[0].split("\n")[:-1]
