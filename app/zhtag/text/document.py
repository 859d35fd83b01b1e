"""Texts as the model and the decoder see them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from zhtag.core.units import Alphabet
from zhtag.core.units import Document as Document
from zhtag.errors import InputError
from zhtag.text.arrays import Bytes, Ids, code_points
from zhtag.text.atoms import join_atoms
from zhtag.text.characters import SPACE, UNCOMMON, clustering, common_shapes, shapes
from zhtag.text.graphemes import cluster_starts
from zhtag.text.marks import BETWEEN, IS_DIGIT, IS_LETTER, LINKABLE
from zhtag.text.pinyin import SYLLABLE, read_syllables
from zhtag.text.spelling import UNUSUAL, respelt

# Tokens that every model's vocabulary starts with.
PAD, UNK, CLS, SEP, BLANK = range(5)

# Why a text may need more than the core's loops.
_CLUSTERS, _UNUSUAL, _SURROGATE, _UNCOMMON = 1, 2, 4, 8


@cache
def _rarities() -> Bytes:
    table = clustering() * np.uint8(_CLUSTERS)
    table[code_points(UNUSUAL)] |= _UNUSUAL
    table[0xD800:0xE000] |= _SURROGATE
    return table


@cache
def _common_rarities() -> Bytes:
    table: Bytes = (common_shapes() == UNCOMMON) * np.uint8(_UNCOMMON)
    table[code_points(UNUSUAL)] |= _UNUSUAL
    return table


def _alphabet(character_ids: Ids, shapes: Bytes, rarities: Bytes) -> Alphabet:
    alphanumeric = (IS_LETTER | IS_DIGIT).view(np.uint8)
    return Alphabet(character_ids, shapes, rarities, alphanumeric, BETWEEN, LINKABLE)


class Reader:
    """Makes documents for one model. It knows only the common characters, until a text has another."""

    def __init__(self, character_ids: Ids, syllables: Mapping[str, int] | None = None) -> None:
        self._character_ids, self._syllables = character_ids, syllables
        self._alphabet = _alphabet(character_ids, common_shapes(), _common_rarities())

    def read(self, texts: Sequence[str]) -> Document:
        try:
            text = "\n".join([*texts, ""])
        except TypeError:
            index, wrong = next(pair for pair in enumerate(texts) if not isinstance(pair[1], str))
            raise InputError(f"the text at index {index} is {type(wrong).__name__}, not a string") from None
        rarities = self._alphabet.rarities_in(text)
        if rarities & _UNCOMMON:
            self._alphabet = _alphabet(self._character_ids, shapes(), _rarities())
            rarities = self._alphabet.rarities_in(text)
        if rarities & _SURROGATE:
            first = re.findall("[\ud800-\udfff]", text)[0]
            raise InputError(f"the text holds a lone surrogate, U+{ord(first):04X}")
        spelt = respelt(text) if rarities & _UNUSUAL else text
        clusters = cluster_starts(text) if rarities & _CLUSTERS else None
        document = Document(texts, text, spelt, self._alphabet, clusters)
        if runs := document.ascii_runs():
            join_atoms(document.shapes.tobytes(), runs, document.edges)
        if self._syllables:
            _add_syllables(document, self._syllables)
        return document


def _add_syllables(document: Document, syllables: Mapping[str, int]) -> None:
    spelt = code_points(document.spelt)
    visible = (shapes().take(spelt) > SPACE).nonzero()[0]
    codes = np.full(document.token_count, SPACE, np.uint32)
    codes[document.slots] = spelt.take(visible.take(visible.searchsorted(document.starts)))
    document.tokens[:] += read_syllables(codes, syllables) * SYLLABLE


def encode(texts: Sequence[str], character_ids: Ids, syllables: Mapping[str, int] | None = None) -> Document:
    return Reader(character_ids, syllables).read(texts)
