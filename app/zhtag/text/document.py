"""Texts as the model and the decoder see them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from zhtag.errors import InputError
from zhtag.text.arrays import Bytes, Codes, Ids, Ints, code_points
from zhtag.text.atoms import atom_edges
from zhtag.text.characters import LINE_BREAK, MARK, SPACE, clustering, shapes
from zhtag.text.edges import CUT, WORD_CUT
from zhtag.text.graphemes import cluster_starts
from zhtag.text.marks import IS_DIGIT, IS_LETTER, mark_edges
from zhtag.text.pinyin import SYLLABLE, read_syllables
from zhtag.text.spelling import respelt

# Tokens that every model's vocabulary starts with.
PAD, UNK, CLS, SEP, BLANK = range(5)

_KEYCAP = 0x20E3
_GAP = np.zeros(256, np.uint8)
_GAP[[SPACE, LINE_BREAK]] = WORD_CUT, CUT


@dataclass(slots=True)
class Document:
    """Any number of texts, each closed by a line break, so that one array operation serves them all.

    A unit is a visible grapheme cluster. Units are what gets a tag, so no edge can fall inside a cluster,
    and no word or entity can start or end with whitespace.
    """

    texts: Sequence[str]
    text: str
    codes: Codes  # Of `text`.
    origins: list[int]  # Where each text starts in `text`, and where the last one's line break ends.
    starts: Ints  # Each unit's range in `text`.
    ends: Ints
    edges: Bytes  # The edge before each unit, and after the last.
    tokens: Ids  # One for each unit and one for each run of whitespace after a unit.
    slots: Ints  # Each unit's place in `tokens`.
    shapes: Bytes  # Each unit's.
    links: Ints  # The units that no word may start or end with, unless they are all of it.
    spelt: str  # `text` as rules and the model read it.


def encode(texts: Sequence[str], character_ids: Ids, syllables: Mapping[str, int] | None = None) -> Document:
    try:
        text = "\n".join([*texts, ""])
        codes = code_points(text)
    except TypeError:
        index, wrong = next(pair for pair in enumerate(texts) if not isinstance(pair[1], str))
        raise InputError(f"the text at index {index} is {type(wrong).__name__}, not a string") from None
    except UnicodeEncodeError as error:
        raise InputError(f"the text holds a lone surrogate, U+{ord(text[error.start]):04X}") from None
    spelt = respelt(text)
    read = codes if spelt is text else code_points(spelt)
    shape = shapes().take(read)
    # A unit is represented by its first visible code point.
    leads = starts = (shape > SPACE).nonzero()[0]
    ends = leads + 1
    if clustering().take(codes).any():
        bounds = cluster_starts(text, shape).nonzero()[0]
        clusters, firsts = np.unique(bounds.searchsorted(leads, "right"), return_index=True)
        leads, starts, ends = leads[firsts], bounds[clusters - 1], bounds[clusters]
        # A keycap is an emoji, unless its digit continues a number or a word.
        keycaps = leads[codes[ends - 1] == _KEYCAP]
        shape[keycaps[~(IS_LETTER | IS_DIGIT)[shape[keycaps - 1]]]] = MARK

    edges = np.full(len(leads) + 1, CUT, np.uint8)
    edges[1:] = np.maximum.reduceat(_GAP.take(shape), leads)
    gaps = edges.astype(np.bool_).cumsum()
    slots = np.arange(-1, len(leads) - 1) + gaps[:-1]
    size = len(leads) + int(gaps[-1]) - 1

    tokens = np.full(size, BLANK, np.int32)
    tokens[slots] = np.maximum(character_ids.take(read.take(leads)), UNK)
    if syllables:
        token_codes = np.full(size, SPACE, np.uint32)
        token_codes[slots] = read.take(leads)
        tokens += read_syllables(token_codes, syllables) * SYLLABLE
    token_shape = np.full(size, SPACE, np.uint8)
    token_shape[slots] = unit_shapes = shape.take(leads)
    beside_marks, links = mark_edges(token_shape)
    atoms = atom_edges(token_shape)[:-1]
    np.maximum(edges[:-1], np.where(atoms, atoms, beside_marks).take(slots), out=edges[:-1])

    origins = list(accumulate((len(each) + 1 for each in texts), initial=0))
    return Document(
        texts,
        text,
        codes,
        origins,
        starts,
        ends,
        edges,
        tokens,
        slots,
        unit_shapes,
        slots.searchsorted(links),
        spelt,
    )
