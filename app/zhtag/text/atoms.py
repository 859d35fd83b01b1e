"""Strings with marks in them that must not be cut: numbers, URLs and e-mail addresses.

The patterns run on shapes (see `characters`). Each starts only where a run of its characters starts and
repeats possessively, which keeps the time linear.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from zhtag.text.arrays import Bytes
from zhtag.text.edges import JOIN, WORD_CUT

if TYPE_CHECKING:
    import regex

_URL_CHARACTER = rb"[\w.~:/?#@!$&'*+,;=%|-]"
_URL_REST = rb"(?:%s++|\(%s*+\)|\[%s*+\]|(?<=(?-i:[A-Z1/]))\x82(?=(?-i:[A-Z])))*+" % ((_URL_CHARACTER,) * 3)
# Without a scheme or "www", only a well-known ending tells a host from a missing space after a full stop.
_ENDINGS = rb"com|net|org|edu|gov|info|cn|hk|tw|mo|sg|jp|uk|io|ai|app|dev|cc|tv"
_ADDRESS = (
    rb"(?<![\w+])\+*+([\w+]++://%s)" % _URL_REST
    + rb"|(?<![\w.%+'-])[.%+'-]*+((?:mailto:)?[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++)"
    + rb"|(?<![\w-])(www\.(?=\w)%s)" % _URL_REST
    + rb"|(?<![\w.-])[.-]*+((?:(?:[\w-]++\.)+(?:%s)|\d{1,3}(?:\.\d{1,3}){3})(?![\w@]|\.\w)" % _ENDINGS
    + rb"(?::\d++)?(?:[/?]%s)?)" % _URL_REST
)
# Every address has one of these, and a number has none.
_SIGN_OF_ADDRESS = re.compile(rb"[@a-zA-Z]|://|\.\d+\.\d+\.")
# A mark that ties its two neighbours: 2.5, 12:30, 2031-04-09, 1,280, 1e-3, don't.
_TIE = re.compile(
    rb"(?<=\d)(?:[.:/-](?=\d)|,(?=\d{3}(?!\d)))|(?<=1)\x81(?=111(?!\d))"
    rb"|(?<=\d[eE])[+-](?=\d)|(?<=[\da-zA-Z])['`](?=[a-zA-Z])"
)


@cache
def _addresses() -> "regex.Pattern[bytes]":
    import regex  # Importing and compiling are slow, and many programs never need them.

    return regex.compile(_ADDRESS, regex.IGNORECASE)


def join_atoms(shapes: bytes, runs: list[tuple[int, int]], edges: Bytes) -> None:
    """Sets the edges in and around the atoms of each run of units."""
    for first, last in runs:
        run = shapes[first:last]
        for address in _addresses().finditer(run) if _SIGN_OF_ADDRESS.search(run) else ():
            group = address.lastindex or 0
            start = first + address.start(group)
            end = start + len(address[group].rstrip(b".,;:!?'"))
            for edge in (start, end):
                if edges[edge] != JOIN:
                    edges[edge] = max(edges[edge], WORD_CUT)
            edges[start + 1 : end] = JOIN
        for tie in _TIE.finditer(run):
            edges[first + tie.start() : first + tie.end() + 1] = JOIN
