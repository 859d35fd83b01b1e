"""Reading through the escapes of JSON, URLs, HTML and terminals, which logs are full of."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Self

import numpy as np

from zhtag.rules.match import Match
from zhtag.text.arrays import Ints

_OPENERS = "\\%&\x1b"
_HEX = "[0-9a-fA-F]"
_BYTE = r"(?:%|\\x)"
_LATER_BYTE = f"{_BYTE}[89abAB]{_HEX}"
_KINDS = {
    "colour": r"(?:\x1b|\\(?:u001[bB]|x1[bB]|033))\[[0-9;]{0,30}[mK]",
    "utf16": rf"\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|\\u{_HEX}{{4}}",
    "short": r"""\\[nrt"'/\\]""",
    "utf8": f"{_BYTE}[cdCD]{_HEX}{_LATER_BYTE}|{_BYTE}[eE]{_HEX}(?:{_LATER_BYTE}){{2}}"
    f"|{_BYTE}[fF][0-4](?:{_LATER_BYTE}){{3}}"
    # Of ASCII, only spaces and marks are ever encoded: the 13 of 50%13800138000 is a number's.
    f"|%(?:0[9aAdD]|2{_HEX}|3[a-fA-F]|40|5[b-fB-F]|7[b-eB-E])",
    "html": f"&(?:#[0-9]{{2,6}}|#[xX]{_HEX}{{2,5}}|nbsp|amp|quot|lt|gt);",
}
_OPENER = re.compile(f"[{re.escape(_OPENERS)}]")
_SHORT = {"n": "\n", "r": "\r", "t": "\t"}
_NOT_HEX = re.compile(r"[%\\xu]")


class Unescaped(str):
    """A text whose escapes are the characters that they stand for."""

    original: str
    starts: Ints  # Each character's range in the original.
    ends: Ints

    @classmethod
    def of(cls, original: str) -> Self | None:
        """None if it has no escapes."""
        escapes = list(_escapes(original))
        if not escapes:
            return None
        pieces: list[str] = []
        position = 0
        kept = np.ones(len(original), np.bool_)
        ends = np.arange(1, len(original) + 1)
        for escape in escapes:
            start, end = escape.span()
            meant = _meaning(escape)
            pieces += original[position:start], meant
            kept[start + len(meant) : end] = False
            ends[start] = position = end
        text = cls("".join([*pieces, original[position:]]))
        text.original, text.starts, text.ends = original, kept.nonzero()[0], ends[kept]
        return text

    def restore(self, spans: Iterable[Match]) -> list[Match]:
        """Spans of this text as spans of the original."""
        return [s._replace(start=int(self.starts[s.start]), end=int(self.ends[s.end - 1])) for s in spans]


@cache
def _escape() -> re.Pattern[str]:
    """Compiled on first use, to keep the start quick."""
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))


def _escapes(text: str) -> Iterable[re.Match[str]]:
    if not any(opener in text for opener in _OPENERS):
        return
    position = 0
    while opener := _OPENER.search(text, position):
        escape = _escape().match(text, opener.start())
        if escape:
            yield escape
        position = (escape or opener).end()


def _meaning(escape: re.Match[str]) -> str:
    """One character, or none."""
    kind, written = escape.lastgroup, escape[0]
    if kind == "colour":
        return ""
    if kind == "short":
        return _SHORT.get(written[1], written[1])
    if kind == "html":
        import html  # Its table would slow every start.

        return html.unescape(written)[:1]
    encoded = bytes.fromhex(_NOT_HEX.sub("", written))
    return encoded.decode("utf-16-be" if kind == "utf16" else "utf-8", "replace")[:1]
