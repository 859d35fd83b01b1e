"""An entities head's best spans."""

import numpy as np

from zhtag.core.viterbi import Lattice
from zhtag.tasks.entities.faults import Constraint, Faults
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Span
from zhtag.text.arrays import Bytes, Floats
from zhtag.text.document import Document
from zhtag.text.edges import JOIN
from zhtag.text.schemes import Scheme

_RETRIES = 3


def head_entities(reading: Reading, head: str) -> list[Span]:
    """All that a head finds, whatever their scores."""
    return best_entities(reading.logits(head), reading.edges, reading.model.schemes[head], reading.document)


def best_entities(logits: Floats, edges: Bytes, scheme: Scheme, document: Document) -> list[Span]:
    """Faults are rare and span many units, so their constraints are added only where one shows.

    The decoder then looks again. An entity that is still at fault after a few such tries is dropped.
    """
    faults = Faults(document, edges)
    for retries_left in range(_RETRIES, -1, -1):
        lattice = Lattice(logits, edges, scheme)
        found = lattice.entities()
        labels = [scheme.labels[label][2:] for _, _, label in found]
        constraints = [
            faults.of(start, end, label) for (start, end, _), label in zip(found, labels, strict=True)
        ]
        if not retries_left or not any(constraints):
            break
        logits, edges = _constrained(logits, edges, [each for found in constraints for each in found])
    rows = zip(found, labels, lattice.chances(found), constraints, strict=True)
    return [
        Span(start, end, label, round(chance, 4))
        for (start, end, _), label, chance, at_fault in rows
        if not at_fault
    ]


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
