"""Punctuation, symbols and emoji, which stay apart from words but for a few that belong in them."""

import re

import numpy as np

from zhtag.text.arrays import Bytes
from zhtag.text.characters import DASH, DOT, MARK, OTHER, STAND_IN, UNIT_SIGN, WIDE_COMMA, WIDE_QUESTION
from zhtag.text.edges import FREE, WORD_CUT

IS_LETTER = np.array([bytes([shape]).isalpha() for shape in range(256)])
IS_DIGIT = np.array([bytes([shape]).isdigit() for shape in range(256)])
IS_MARK = np.zeros(256, np.bool_)
IS_MARK[0x21:0x7F] = ~(IS_LETTER | IS_DIGIT)[0x21:0x7F]
IS_MARK[[WIDE_COMMA, WIDE_QUESTION, MARK, DOT, DASH, UNIT_SIGN, STAND_IN]] = True

# A mark that may lie inside a word: K-9, AT&T, 3∶1, 安娜·贝尔曼.
_LINK = re.compile(
    rb"[-+_&./%c%c](?:(?<=[a-zA-Z01].)(?=[a-zA-Z01])|(?<=[a-zA-Z01%c]%c)(?=[a-zA-Z01%c]))"
    % (DOT, DASH, OTHER, DOT, OTHER)
)


def _edge_table() -> Bytes:
    """The edge between two shapes."""
    apart = IS_MARK[:, None] != IS_MARK
    # One that may cling to a word must not bring the next mark with it.
    for shape in (*b"%+#-", UNIT_SIGN, STAND_IN):
        apart[shape, IS_MARK] = apart[IS_MARK, shape] = True
        apart[shape, shape] = False
    apart[np.ix_(IS_DIGIT, np.array([*b"%", UNIT_SIGN]))] = False
    apart[np.ix_(IS_LETTER, [*b"+#"])] = False
    apart[np.ix_([*b"+-"], IS_DIGIT)] = False
    apart[STAND_IN, ~IS_MARK] = apart[~IS_MARK, STAND_IN] = False
    return np.where(apart, WORD_CUT, FREE).astype(np.uint8)


_BETWEEN = _edge_table()


def mark_edges(shape: Bytes) -> tuple[Bytes, list[int]]:
    """The edge before each shape, and the links: marks that are the middle of a word or else stand alone."""
    edges = np.zeros(len(shape), np.uint8)
    edges[1:] = _BETWEEN[shape[:-1], shape[1:]]
    links = [link.start() for link in _LINK.finditer(shape.tobytes())]
    for link in links:
        edges[link] = edges[link + 1] = FREE
    return edges, links
