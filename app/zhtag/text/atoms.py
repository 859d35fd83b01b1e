"""Strings that must not be cut: words of letters and digits, numbers, URLs and e-mail addresses.

The patterns run on shapes (see `characters`). Each starts only where a run of its characters starts and
repeats possessively, which keeps the time linear.
"""

import re

import numpy as np

from zhtag.text.arrays import Bytes
from zhtag.text.edges import JOIN, WORD_CUT
from zhtag.text.marks import IS_DIGIT, IS_LETTER

_ALPHANUMERIC = IS_LETTER | IS_DIGIT
_CANDIDATE = re.compile(rb"[!-~][!-~\x81\x82]{2,}")

_URL_CHARACTER = rb"[\w.~:/?#@!$&'*+,;=%|-]"
_URL_REST = rb"(?:%s++|\(%s*+\)|\[%s*+\]|(?<=(?-i:[A-Z1/]))\x82(?=(?-i:[A-Z])))*+" % ((_URL_CHARACTER,) * 3)
# Without a scheme or "www", only a well-known ending tells a host from a missing space after a full stop.
_ENDINGS = rb"com|net|org|edu|gov|info|cn|hk|tw|mo|sg|jp|uk|io|ai|app|dev|cc|tv"
_ADDRESS = re.compile(
    rb"(?<![\w+])\+*+([\w+]++://%s)" % _URL_REST
    + rb"|(?<![\w.%+'-])[.%+'-]*+((?:mailto:)?[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++)"
    + rb"|(?<![\w-])(www\.(?=\w)%s)" % _URL_REST
    + rb"|(?<![\w.-])[.-]*+((?:(?:[\w-]++\.)+(?:%s)|\d{1,3}(?:\.\d{1,3}){3})(?![\w@]|\.\w)" % _ENDINGS
    + rb"(?::\d++)?(?:[/?]%s)?)" % _URL_REST,
    re.IGNORECASE,
)
# A mark that ties its two neighbours: 2.5, 12:30, 2031-04-09, 1,280, 1e-3, don't.
_TIE = re.compile(
    rb"(?<=\d)(?:[.:/-](?=\d)|,(?=\d{3}(?!\d)))|(?<=1)\x81(?=111(?!\d))"
    rb"|(?<=\d[eE])[+-](?=\d)|(?<=[\da-zA-Z])['`](?=[a-zA-Z])"
)


def atom_edges(shape: Bytes) -> Bytes:
    """The edge before each shape, and after the last."""
    edges = np.zeros(len(shape) + 1, np.uint8)
    shapes = shape.tobytes()
    for candidate in _CANDIDATE.finditer(shapes):
        if candidate[0].isalnum():
            continue
        for address in _ADDRESS.finditer(shapes, *candidate.span()):
            start = address.start(address.lastindex or 0)
            end = start + len(shapes[start : address.end()].rstrip(b".,;:!?'"))
            edges[start] = edges[end] = WORD_CUT
            edges[start + 1 : end] = JOIN
        for tie in _TIE.finditer(shapes, *candidate.span()):
            edges[tie.start() : tie.end() + 1] = JOIN
    alphanumeric = _ALPHANUMERIC.take(shape)
    edges[1:-1][alphanumeric[:-1] & alphanumeric[1:]] = JOIN
    return edges
