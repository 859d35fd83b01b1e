"""What a model's head finds for a redaction, where a miss costs more than a needless replacement."""

import math
from collections.abc import Iterator

import numpy as np

from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.entities.decoding import best_entities
from zhtag.tasks.reading import Reading
from zhtag.tasks.redaction.labels import is_person
from zhtag.tasks.spans import Span
from zhtag.tasks.task import DictionaryTask

# Added to the logits of a person's tags for a second look. It was chosen on CMNER's dev split.
LEANING = 1.5


def head_spans(model: Model, job: Job, head: str) -> Iterator[Span]:
    """The head's best entities, and then the people that it nearly found."""
    reading = Reading(DictionaryTask(), model, job)  # A dictionary's words could keep the head from a name.
    logits, scheme = reading.logits(head), model.schemes[head]
    best = best_entities(logits, reading.edges, scheme, job.document)
    yield from best

    leaning = np.array([LEANING * is_person(tag[2:]) for tag in scheme.labels], np.float32)
    people = np.zeros(len(logits), np.bool_)
    for span in best:
        people[span.start : span.end] = is_person(span.label)
    for span in best_entities(logits + leaning, reading.edges, scheme, job.document):
        # Where the best entities have a person, their edges are the likelier ones.
        if is_person(span.label) and not people[span.start : span.end].any():
            yield span._replace(score=_without_leaning(span))


def _without_leaning(span: Span) -> float:
    """Nearly the probability that the head itself gives the span."""
    chance = span.score * math.exp(-LEANING * (span.end - span.start))
    return round(min(chance / (chance + 1 - span.score + 1e-4), 0.5), 4)
