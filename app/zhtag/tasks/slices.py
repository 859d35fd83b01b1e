"""From ranges of units to each text's slices, at offsets of the original."""

import numpy as np

from zhtag.core import slices as compiled
from zhtag.tasks.results import Entity, ValuedEntity
from zhtag.tasks.spans import Ranges, Span, ranges
from zhtag.tasks.task import Offsets
from zhtag.text.document import Document


def slices(
    document: Document, found: Ranges, offsets: Offsets
) -> list[tuple[list[str], list[tuple[int, int]]]]:
    """For each text, the strings of its ranges and their spans. The ranges are ordered by their starts."""
    starts, ends = np.ascontiguousarray(found[0]), np.ascontiguousarray(found[1])
    return compiled.slices(document, starts, ends, offsets == "utf16")


def length(text: str, offsets: Offsets) -> int:
    return len(text.encode("utf-16-le")) // 2 if offsets == "utf16" else len(text)


def entities_by_text(document: Document, spans: list[Span], offsets: Offsets) -> list[list[Entity]]:
    remaining = iter(spans)
    return [
        [_entity(piece, place, next(remaining)) for piece, place in zip(pieces, places, strict=True)]
        for pieces, places in slices(document, ranges(spans), offsets)
    ]


def _entity(text: str, place: tuple[int, int], span: Span) -> Entity:
    if span.value is None:
        return Entity(text, span.label, *place, span.score)
    return ValuedEntity(text, span.label, *place, span.score, span.value)
