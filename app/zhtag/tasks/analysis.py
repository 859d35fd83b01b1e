"""Words and entities that agree with each other."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np

from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.entities.overlaps import settle
from zhtag.tasks.entities.task import EntityTask, Ner
from zhtag.tasks.options import Option
from zhtag.tasks.pos import POS, pos_head
from zhtag.tasks.reading import Reading
from zhtag.tasks.results import Analysis, AnalysisWithTerms, Entity, Segmentation
from zhtag.tasks.slices import entities_by_text
from zhtag.tasks.spans import Ranges, Span, ranges
from zhtag.tasks.words import Segment, Terms, granularity_heads, only_for_search, segmentations
from zhtag.text.edges import WORD_CUT

# Word lists are noisy, and one or two kinds of them hold fragments too.
_KINDS_OF_A_WORD = 3


@dataclass(frozen=True, kw_only=True)
class Analyze(EntityTask[Analysis]):
    """Gives words, parts of speech and entities from one pass. Every entity edge is a word edge."""

    name = "analyze"
    result = AnalysisWithTerms
    example: ClassVar[dict[str, Any]] = Ner.example
    example_reply: ClassVar[dict[str, Any]] = Segment.example_reply | Ner.example_reply

    granularity: Annotated[str, Option("`fine`, `coarse`, or another words head.")] = "fine"
    terms: Terms = False

    def heads(self, model: Model) -> list[str]:
        granularity_heads(self.granularity, model)
        if self.granularity not in model.word_heads:
            raise only_for_search(self.granularity)
        heads = super().heads(model) + model.word_heads
        return [*heads, pos_head(model)] if POS in model.manifest.heads else heads

    def answer(self, model: Model, job: Job) -> list[Analysis]:
        reading = Reading(self, model, job)
        cuts = _WordCuts(reading)
        named = [list(filter(cuts.leaves_words, spans)) for spans in self.by_heads(reading)]
        spans = settle(self.by_rules(reading) + named)
        words = _words_around(reading, self.granularity, spans)
        cut = segmentations(reading, words, self.offsets, POS in model.manifest.heads, self.terms)
        return list(map(_analysis, cut, entities_by_text(job.document, spans, self.offsets)))


class _WordCuts:
    """Whether an entity may cut a word: 卫生部 leaves 长 of 卫生部长, but 奥 leaves only 运会 of 奥运会."""

    def __init__(self, reading: Reading) -> None:
        model, self._document = reading.model, reading.document
        self._lexicon = model.lexicon
        self._bounds = [*reading.words(model.finest_head)[0].tolist(), self._document.size]
        self._known_words: set[tuple[int, int]] = set()
        if self._lexicon is None:  # Then a word is what any head cuts as one.
            for starts, ends in map(reading.words, model.word_heads):
                self._known_words.update(zip(starts.tolist(), ends.tolist(), strict=True))

    def leaves_words(self, entity: Span) -> bool:
        before = self._bounds[bisect_right(self._bounds, entity.start) - 1]
        after = self._bounds[bisect_right(self._bounds, entity.end - 1)]
        return self._is_word(before, entity.start) and self._is_word(entity.end, after)

    def _is_word(self, start: int, end: int) -> bool:
        if end - start <= 1:
            return True
        if self._lexicon is None:
            return (start, end) in self._known_words
        tokens = self._document.tokens.take(self._document.slots[start:end])
        return self._lexicon.kinds_of(tokens).bit_count() >= _KINDS_OF_A_WORD


def _words_around(reading: Reading, head: str, entities: list[Span]) -> Ranges:
    """The head's words, cut again only if an entity ends inside one."""
    words, bounds = reading.words(head), np.concatenate(ranges(entities))
    is_edge = np.zeros(len(reading.edges), np.bool_)
    is_edge[words[0]] = is_edge[-1] = True
    if is_edge[bounds].all():
        return words
    edges = reading.edges.copy()
    edges[bounds] = np.maximum(edges[bounds], WORD_CUT)
    return reading.words_under(head, edges)


def _analysis(cut: Segmentation, entities: list[Entity]) -> Analysis:
    if cut.terms is None:
        return Analysis(cut.words, cut.spans, cut.pos, entities)
    return AnalysisWithTerms(cut.words, cut.spans, cut.pos, entities, cut.terms)
