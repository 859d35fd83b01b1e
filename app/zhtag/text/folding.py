"""Folding of width, case and script, one code point to one, so that offsets never move."""

import re
import unicodedata
from functools import cache
from typing import Any

import numpy as np

from zhtag.core.matching import fold
from zhtag.text.arrays import Codes, Ids, code_points
from zhtag.text.characters import CODE_POINTS, matching, shapes
from zhtag.text.spelling import respelt

_ALSO_SIMPLIFIED = "么著"  # Only the word says whether these are Taiwan's 幺 and 着.
_ACCOUNT = re.compile("(?<![蚊营床纱幔毡罗篷升])帐(?![篷幕子帘幔下])")  # Not a tent or a curtain.


def _opencc(name: str) -> Any:
    import opencc  # Cutting words never needs it.

    return opencc.OpenCC(name)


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
    table[han] = [ord(line[0]) for line in _opencc("t2s").convert(lines).split("\n")[:-1]]
    # A simplified form may itself be the traditional form of another.
    for _ in range(2):
        table = table[table]
    return table


@cache
def regional_folds() -> Ids:
    """As `folds`, with Hong Kong's and Taiwan's forms too. Models' tables of tokens do not have these."""
    table = folds().astype(np.int32)
    han = [chr(code) for code in range(0x3400, 0xA000) if chr(code) not in _ALSO_SIMPLIFIED]
    for standard in ("hk2s", "tw2s"):
        converted = _opencc(standard).convert("\n".join(han)).split("\n")
        forms, usual = table[code_points("".join(han))], table[[ord(each[0]) for each in converted]]
        for form, simplified in zip(forms[forms != usual], usual[forms != usual], strict=True):
            table[table == form] = simplified
    return table


@cache
def matching_folds() -> Ids:
    """For dictionaries, which only compare. Few words differ only in one of these characters."""
    table = regional_folds().copy()
    table[table == ord("著")] = ord("着")
    table[table == ord("帐")] = ord("账")
    return table


def _folded(words: list[str], table: Ids) -> list[str]:
    codes, _ = fold(respelt("\n".join([*words, ""])), table, shapes())
    return codes.tobytes().decode("utf-32-le").split("\n")[:-1]


def matching_keys(words: list[str]) -> list[str]:
    return _folded(words, matching_folds())


@cache
def _converter(name: str) -> Any:
    return _opencc(name)


def _settled(term: str) -> str:
    """Taiwan's 看著 is 看着 and its 帳號 is 账号, but 著名 and 帐篷 stay as they are."""
    term = _ACCOUNT.sub("账", term)
    # OpenCC knows the words with 著 only in Traditional script.
    converted = _converter("tw2s").convert(_converter("s2t").convert(term))
    if len(converted) != len(term):
        return term
    return "".join(new if old == "著" else old for old, new in zip(term, converted, strict=True))


def terms(words: list[str]) -> list[str]:
    """Each word in lower case, half width and Simplified script, without its invisible characters."""
    folded = _folded(words, regional_folds())
    return [_settled(term) if "著" in term or "帐" in term else term for term in folded]
