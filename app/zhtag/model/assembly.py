"""From ranges of units to each text's result, with slices and offsets of the original."""

from itertools import pairwise

import numpy as np

from zhtag.model.decoder import Entities, Words
from zhtag.model.query import Query
from zhtag.tasks.results import (
    Analysis,
    AnalysisWithTerms,
    Entity,
    Recognition,
    Redaction,
    Result,
    Segmentation,
    ValuedEntity,
)
from zhtag.text.arrays import Codes, Ints
from zhtag.text.document import Document
from zhtag.text.folding import terms
from zhtag.text.redaction import Redactor


def _slices(codes: Codes, starts: Ints, ends: Ints) -> list[str]:
    """One split is faster than a slice for each. No word or entity holds a line break."""
    sizes = ends - starts + 1
    stops = sizes.cumsum()
    joined: Codes = codes.take(np.arange(sizes.sum()) + (ends + 1 - stops).repeat(sizes))
    joined[stops - 1] = ord("\n")
    return joined.tobytes().decode("utf-32-le").split("\n")[:-1]


class _Locator:
    def __init__(self, document: Document, utf16: bool) -> None:
        self._document = document
        self._origins = self._offset_origins = np.array(document.origins)
        self._wide = None
        if utf16:
            self._wide = (document.codes > 0xFFFF).nonzero()[0]
            self._offset_origins = self._offsets(self._origins)

    def _offsets(self, code_points: Ints) -> Ints:
        return code_points if self._wide is None else code_points + self._wide.searchsorted(code_points)

    def lengths(self) -> list[int]:
        return [end - start - 1 for start, end in pairwise(self._offset_origins.tolist())]

    def locate(self, starts: Ints, ends: Ints) -> tuple[list[str], list[int], list[int], list[slice]]:
        """Each range's text and offsets within its own text, and which ranges belong to each text."""
        starts, ends = self._document.starts.take(starts), self._document.ends.take(ends - 1)
        pieces = _slices(self._document.codes, starts, ends)
        bounds = starts.searchsorted(self._origins)
        origin = self._offset_origins[:-1].repeat(bounds[1:] - bounds[:-1])
        parts = [slice(low, high) for low, high in pairwise(bounds.tolist())]
        return (
            pieces,
            (self._offsets(starts) - origin).tolist(),
            (self._offsets(ends) - origin).tolist(),
            parts,
        )


def _bmes_tags(spans: list[tuple[int, int]], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end in spans:
        tags[start:end] = "S" if end - start == 1 else "B" + "M" * (end - start - 2) + "E"
    return tags


def _bio_tags(entities: list[Entity], length: int) -> list[str]:
    tags = ["O"] * length
    for entity in entities:
        tags[entity.start : entity.end] = [f"I-{entity.label}"] * (entity.end - entity.start)
        tags[entity.start] = f"B-{entity.label}"
    return tags


def _segmentations(locator: _Locator, words: Words, query: Query) -> list[Segmentation]:
    pieces, starts, ends, parts = locator.locate(words.starts, words.ends)
    spans = list(zip(starts, ends, strict=True))
    results = [
        Segmentation(pieces[part], spans[part], words.pos[part] if query.pos else None) for part in parts
    ]
    if query.terms:
        folded = terms(pieces)
        for result, part in zip(results, parts, strict=True):
            result.terms = folded[part]
    if query.tags:
        for result, length in zip(results, locator.lengths(), strict=True):
            result.tags = _bmes_tags(result.spans, length)
    return results


def _recognitions(locator: _Locator, entities: Entities, query: Query) -> list[Recognition]:
    pieces, starts, ends, parts = locator.locate(entities.starts, entities.ends)
    found = list(map(Entity, pieces, entities.labels, starts, ends, entities.scores))
    for index, value in enumerate(entities.values):
        if value is not None:
            found[index] = ValuedEntity(**vars(found[index]), value=value)
    results = [Recognition(found[part]) for part in parts]
    if query.tags:
        for result, length in zip(results, locator.lengths(), strict=True):
            result.tags = _bio_tags(result.entities, length)
    return results


def _redacted(document: Document, entities: Entities, redactor: Redactor) -> list[str]:
    in_code_points = _recognitions(_Locator(document, utf16=False), entities, Query())
    return [
        redactor.replace(document.text[start : end - 1], each.entities)
        for (start, end), each in zip(pairwise(document.origins), in_code_points, strict=True)
    ]


def _analysis(cut: Segmentation, named: Recognition) -> Analysis:
    if cut.terms is None:
        return Analysis(cut.words, cut.spans, cut.pos, named.entities)
    return AnalysisWithTerms(cut.words, cut.spans, cut.pos, named.entities, cut.terms)


def assemble(document: Document, words: Words, entities: Entities, query: Query) -> list[Result]:
    locator = _Locator(document, query.offsets == "utf16")
    if query.schema is None:
        return list(_segmentations(locator, words, query))
    named = _recognitions(locator, entities, query)
    if query.redaction:
        texts = _redacted(document, entities, query.redaction.redactor)
        return [Redaction(text, each.entities) for text, each in zip(texts, named, strict=True)]
    if query.granularity is None:
        return list(named)
    return list(map(_analysis, _segmentations(locator, words, query), named))
