"""Punctuation, symbols and emoji, which stay apart from words but for a few that belong in them."""

import numpy as np

from zhtag.text.arrays import Bytes
from zhtag.text.characters import DASH, DOT, MARK, OTHER, STAND_IN, UNIT_SIGN, WIDE_COMMA, WIDE_QUESTION
from zhtag.text.edges import FREE, JOIN, WORD_CUT

IS_LETTER = np.array([bytes([shape]).isalpha() for shape in range(256)])
IS_DIGIT = np.array([bytes([shape]).isdigit() for shape in range(256)])
IS_MARK = np.zeros(256, np.bool_)
IS_MARK[0x21:0x7F] = ~(IS_LETTER | IS_DIGIT)[0x21:0x7F]
IS_MARK[[WIDE_COMMA, WIDE_QUESTION, MARK, DOT, DASH, UNIT_SIGN, STAND_IN]] = True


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
    table = np.where(apart, WORD_CUT, FREE).astype(np.uint8)
    table[np.ix_(IS_LETTER | IS_DIGIT, IS_LETTER | IS_DIGIT)] = JOIN
    return table


def _link_table() -> Bytes:
    """The neighbours between which a mark may lie inside a word: K-9, AT&T, 3∶1, 安娜·贝尔曼."""
    table = np.zeros((256, 256), np.uint8)
    table[[*b"-+_&./", DOT, DASH]] = IS_LETTER | IS_DIGIT
    table[DOT, OTHER] = True
    return table


BETWEEN, LINKABLE = _edge_table(), _link_table()
