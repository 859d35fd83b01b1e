"""The parts that queries and indexes have in common: listed words, and runs of letters or digits."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from zhtag.model.model import Model
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Ranges
from zhtag.text.arrays import Bools, Bytes
from zhtag.text.characters import OTHER
from zhtag.text.document import Document
from zhtag.text.edges import FREE, JOIN
from zhtag.text.folding import folds, matching_folds
from zhtag.text.lexicon import Lexicon
from zhtag.text.marks import IS_DIGIT, IS_LETTER

_LETTER, _DIGIT = 1, 2
_ALPHANUMERIC_KIND = (_LETTER * IS_LETTER + _DIGIT * IS_DIGIT).astype(np.uint8)


def union(all_ranges: Sequence[Ranges]) -> Ranges:
    """Ordered by start and then end, without repeats."""
    starts, ends = map(np.concatenate, zip(*all_ranges, strict=True))
    size = ends.max(initial=0) + 1
    return np.divmod(np.unique(starts * size + ends), size)


def _runs(kinds: Bytes | Bools, edges: Bytes) -> Ranges:
    """Stretches of one kind, other than 0, within an atom."""
    breaks = edges != JOIN
    breaks[1:-1] |= kinds[:-1] != kinds[1:]
    bounds = breaks.nonzero()[0]
    wanted = kinds.take(bounds[:-1]) > 0
    return bounds[:-1][wanted], bounds[1:][wanted]


def letters_and_numbers(document: Document) -> Ranges:
    """Mate and 60 of Mate60; v and 3.5 of v3.5."""
    kinds = _ALPHANUMERIC_KIND.take(document.shapes)
    is_point = (document.shapes[1:-1] == ord(".")) & (kinds[:-2] == _DIGIT) & (kinds[2:] == _DIGIT)
    kinds[1:-1][is_point] = _DIGIT
    return _runs(kinds, document.edges)


def atom_parts(document: Document) -> list[Ranges]:
    """Those, and also QX350 of a URL, 3 and 5 of 3.5, and 1,280 of 1,280元."""
    kinds = _ALPHANUMERIC_KIND.take(document.shapes)
    if not kinds.any():
        return []
    joined = document.edges == JOIN
    others = [_runs(each, document.edges) for each in (kinds, kinds > 0, joined[:-1] | joined[1:])]
    return [letters_and_numbers(document), *others]


def lexicon_words(document: Document, lexicon: Lexicon) -> Ranges:
    starts, ends, _ = lexicon.words(document.tokens)
    return document.slots.searchsorted(starts), document.slots.searchsorted(ends)


def listed_words(reading: Reading) -> Ranges:
    """The lexicon's words, in order. For a model that has none, every two Chinese characters stand in."""
    document, lexicon = reading.document, reading.model.lexicon
    if lexicon is None:
        plain = document.shapes == OTHER
        starts = (plain[:-1] & plain[1:] & (document.edges[1:-1] == FREE)).nonzero()[0]
        ends = starts + 2
    else:
        spellings = _spellings(document, reading.model)
        starts, ends = union([lexicon_words(each, lexicon) for each in spellings])
    usable = (document.edges[starts] != JOIN) & (document.edges[ends] != JOIN)
    if reading.non_words:
        usable[[span in reading.non_words for span in zip(starts.tolist(), ends.tolist(), strict=True)]] = (
            False
        )
    return starts[usable], ends[usable]


@cache
def _regional_forms() -> tuple[re.Pattern[str], dict[str, str]]:
    codes = (matching_folds() != folds()).nonzero()[0].tolist()
    usual = {chr(code): chr(matching_folds()[code]) for code in codes}
    return re.compile(f"[{''.join(usual)}]"), usual


def _spellings(document: Document, model: Model) -> list[Document]:
    """The lexicon has 卫生 and not 衞生, but the two have one term and so must be cut alike."""
    pattern, usual = _regional_forms()
    if not pattern.search(document.text):
        return [document]
    return [document, model.read([pattern.sub(lambda form: usual[form[0]], text) for text in document.texts])]
