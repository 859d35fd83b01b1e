"""From the spans to replace to each text's result."""

from collections.abc import Sequence

from zhtag.rules.escapes import Unescaped
from zhtag.rules.match import Match, united
from zhtag.tasks.redaction.finding import Texts
from zhtag.tasks.redaction.replacing import Redactor
from zhtag.tasks.results import Entity, Redaction, ValuedEntity
from zhtag.tasks.slices import length
from zhtag.tasks.task import Offsets


def redactions(
    redactor: Redactor, texts: Texts, spans: list[Match], rows: Sequence[range], offsets: Offsets
) -> list[Redaction]:
    originals = [text.original if isinstance(text, Unescaped) else text for text in texts.document.texts]
    spans_by_text = list(texts.in_originals(spans))
    results = []
    for row in rows:
        if redactor.mode == "pseudonym":
            for index in row:
                redactor.stand_ins.reserve(originals[index])
        for index in row:
            text, own = originals[index], spans_by_text[index]
            if redactor.mode == "pseudonym":
                own = united([*own, *redactor.stand_ins.clashes(text)])
            replaced, pseudonyms = redactor.replace(text, own)
            results.append(Redaction(replaced, _entities(text, own, offsets), pseudonyms))
    return results


def _entities(text: str, spans: list[Match], offsets: Offsets) -> list[Entity]:
    entities: list[Entity] = []
    position = end = 0
    for span in spans:
        written = text[span.start : span.end]
        start = end + length(text[position : span.start], offsets)
        position, end = span.end, start + length(written, offsets)
        if span.value is None:
            entities.append(Entity(written, span.label, start, end, span.score))
        else:
            entities.append(ValuedEntity(written, span.label, start, end, span.score, span.value))
    return entities
