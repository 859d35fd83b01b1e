"""What a model's head finds for a redaction, where a miss costs more than a needless replacement."""

import math

import numpy as np

from zhtag.tasks.entities.decoding import best_entities
from zhtag.tasks.reading import Reading
from zhtag.tasks.redaction.labels import is_person
from zhtag.tasks.spans import Span

# Added to the logits of people's tags for a second look. Chosen on the dev splits of CMNER and Universal NER.
_LEANING = 0.5


def guesses(reading: Reading, head: str) -> list[Span]:
    """The head's best entities, and then the people that it nearly found. The two may overlap."""
    logits, scheme = reading.logits(head), reading.model.schemes[head]
    best = best_entities(logits, reading.edges, scheme, reading.document)
    leaning = np.array([_LEANING * is_person(tag[2:]) for tag in scheme.labels], np.float32)
    second = best_entities(logits + leaning, reading.edges, scheme, reading.document)
    known = {(span.start, span.end, span.label) for span in best}
    others = [span for span in second if (span.start, span.end, span.label) not in known]
    return best + [_without_leaning(span) for span in others if is_person(span.label)]


def _without_leaning(span: Span) -> Span:
    """With nearly the probability that the head itself gives it. A span that lost has no more than half."""
    weight = span.score * math.exp(-_LEANING * (span.end - span.start))
    chance = weight / (weight + 1 - span.score) if span.score < 1 else 1
    return span._replace(score=round(min(chance, 0.5), 4))
