"""Splitting texts into sentences, and packing those into chunks. No network runs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar

import numpy as np

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.options import Option
from zhtag.tasks.search_parts import lexicon_words
from zhtag.tasks.slices import slices
from zhtag.tasks.spans import Ranges
from zhtag.tasks.task import Task
from zhtag.text.arrays import Bools, Bytes, Ints, code_points, covered
from zhtag.text.document import Document
from zhtag.text.edges import JOIN, WORD_CUT
from zhtag.text.lexicon import Lexicon
from zhtag.text.marks import IS_DIGIT

# Places to cut a sentence that is too long, from the worst to the best.
_IN_ATOM, _IN_WORD, _UNKNOWN, _BETWEEN_WORDS, _CLAUSE, _INNER_SENTENCE = range(6)
_CLAUSE_ENDS = "，,；;：:、…"
_NEVER_FIRST, _NEVER_LAST = _CLAUSE_ENDS + "。！？.!?”’」』）)】]》〉", "“‘「『（(【[《〈"


@dataclass
class Pieces:
    """The sentences or chunks of one text, each the slice of the input at its span."""

    pieces: list[str]
    spans: list[tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class SplitText(Task[Pieces]):
    """Splits text into sentences, or into chunks of whole sentences. Each is a slice of the input."""

    name = "split"
    result = Pieces
    example: ClassVar[dict[str, Any]] = {"text": "下雨了。他没来！"}
    example_reply: ClassVar[dict[str, Any]] = {"pieces": ["下雨了。", "他没来！"], "spans": [[0, 4], [4, 8]]}

    max_characters: Annotated[
        int | None, Option("Packs whole sentences into chunks of up to this many characters.", least=1)
    ] = None
    overlap: Annotated[
        int, Option("A chunk repeats the last sentences of the one before, up to this length.", least=0)
    ] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        # With more, the chunks could be many times as long as the text.
        if 2 * self.overlap > (self.max_characters or 0):
            raise InputError("overlap needs max_characters, and is from 0 to half of it")

    def answer(self, model: Model, job: Job) -> list[Pieces]:
        from zhtag.tasks.sentences import sentence_ends  # Its patterns would slow every start.

        document = job.document
        ends = sentence_ends(document)
        bounds = ends.outer.nonzero()[0]
        found = bounds[:-1], bounds[1:]
        if self.max_characters is not None:
            limit = min(self.max_characters, len(document.text))
            cuts = _cuts_in_long_sentences(document, found, limit, ends.inner, model.lexicon)
            found = _chunks(document, np.union1d(bounds, cuts), limit, self.overlap)
        return [Pieces(pieces, spans) for pieces, spans in slices(document, found, self.offsets)]


def _cuts_in_long_sentences(
    document: Document, sentences: Ranges, limit: int, inner_ends: Bools, lexicon: Lexicon | None
) -> Ints:
    starts, ends = sentences
    too_long = document.ends[ends - 1] - document.starts[starts] > limit
    cuts = []
    if too_long.any():
        merits = _merits(document, inner_ends, lexicon)
        furthest = document.ends.searchsorted(document.starts + limit, "right")
        for start, end in zip(starts[too_long].tolist(), ends[too_long].tolist(), strict=True):
            while (reach := max(int(furthest[start]), start + 1)) < end:
                start = reach - int(merits[reach:start:-1].argmax())  # The last of the best.
                cuts.append(start)
    return np.array(cuts, np.intp)


def _merits(document: Document, inner_ends: Bools, lexicon: Lexicon | None) -> Bytes:
    """How good a place each edge is for a cut. The lexicon stands in for the model's words."""
    merits = np.full(len(document.edges), _UNKNOWN, np.uint8)
    if lexicon is not None:
        starts, ends = lexicon_words(document, lexicon)
        merits[starts] = merits[ends] = _BETWEEN_WORDS
        merits[covered(starts + 1, ends, len(merits))] = _IN_WORD
    merits[1:][IS_DIGIT[document.shapes]] = _IN_WORD  # A number keeps its unit.
    merits[document.edges >= WORD_CUT] = _BETWEEN_WORDS

    def units_among(marks: str) -> Ints:
        return np.isin(document.codes[document.starts], code_points(marks)).nonzero()[0]

    merits[units_among(_CLAUSE_ENDS) + 1] = _CLAUSE
    merits[units_among(_NEVER_FIRST)] = merits[units_among(_NEVER_LAST) + 1] = _IN_WORD
    merits[inner_ends] = _INNER_SENTENCE
    merits[document.edges == JOIN] = _IN_ATOM
    return merits


def _chunks(document: Document, bounds: Ints, limit: int, overlap: int) -> Ranges:
    """Runs of the sentences between `bounds`, each within one text."""
    starts, ends = document.starts[bounds[:-1]].tolist(), document.ends[bounds[1:] - 1].tolist()
    runs = [
        run
        for first, stop in pairwise(bisect_left(starts, origin) for origin in document.origins)
        for run in _packed(starts, ends, range(first, stop), limit, overlap)
    ]
    firsts, stops = bounds[np.array(runs, np.intp).reshape(-1, 2).T]
    return firsts, stops


def _packed(
    starts: list[int], ends: list[int], sentences: range, limit: int, overlap: int
) -> Iterator[tuple[int, int]]:
    first = new = sentences.start
    while new < sentences.stop:
        new = bisect_right(ends, starts[first] + limit, new + 1, sentences.stop)
        yield first, new
        if new < sentences.stop:
            # The overlap gives way, so that the next chunk has room for a new sentence.
            earliest = max(ends[new - 1] - overlap, ends[new] - limit)
            first = bisect_left(starts, earliest, first + 1, new)
