"""An entities head's best spans."""

import numpy as np

from zhtag.tasks.entities.faults import Constraint, Faults
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Span
from zhtag.text.arrays import Bytes, Floats, Ints
from zhtag.text.decoding.probabilities import entity_probabilities
from zhtag.text.decoding.schemes import Scheme
from zhtag.text.decoding.viterbi import best_path
from zhtag.text.document import Document
from zhtag.text.edges import JOIN

_RETRIES = 3


def head_entities(reading: Reading, head: str) -> list[Span]:
    """All that a head finds, whatever their scores."""
    if not len(reading.document.slots):
        return []
    return best_entities(reading.logits(head), reading.edges, reading.model.schemes[head], reading.document)


def best_entities(logits: Floats, edges: Bytes, scheme: Scheme, document: Document) -> list[Span]:
    """Faults are rare and span many units, so their constraints are added only where one shows.

    The decoder then looks again. An entity that is still at fault after a few such tries is dropped.
    """
    faults = Faults(document, edges)
    for retries_left in range(_RETRIES, -1, -1):
        scores = scheme.masked(logits, edges)
        path = best_path(scores, edges, scheme)
        starts, ends = _spans(path, scheme)
        if not len(starts):
            return []
        labels = [scheme.labels[label][2:] for label in path[starts].tolist()]
        constraints = list(map(faults.of, starts.tolist(), ends.tolist(), labels))
        if not retries_left or not any(constraints):
            break
        logits, edges = _constrained(logits, edges, [each for found in constraints for each in found])
    chances = entity_probabilities(scores, edges, scheme, path, starts, ends).round(4).tolist()
    entities = map(Span, starts.tolist(), ends.tolist(), labels, chances)
    return [entity for entity, at_fault in zip(entities, constraints, strict=True) if not at_fault]


def _spans(path: Ints, scheme: Scheme) -> tuple[Ints, Ints]:
    opens = scheme.opens.take(path)
    starts = opens.nonzero()[0]
    if not len(starts):
        return starts, starts
    stops = np.concatenate([(opens | (path == 0)).nonzero()[0], [len(path)]])
    return starts, stops[stops.searchsorted(starts, "right")]


def _constrained(logits: Floats, edges: Bytes, constraints: list[Constraint]) -> tuple[Floats, Bytes]:
    logits, edges = logits.copy(), edges.copy()
    spared = np.zeros(len(logits), np.bool_)  # A lone 《 may be just what its neighbour lacks.
    for start, end, joined in constraints:
        if joined:
            edges[start + 1 : end] = JOIN
            spared[start:end] = True
    for start, end, joined in constraints:
        if not joined and not spared[start:end].all():
            logits[start:end, 1:] = -np.inf
    return logits, edges
