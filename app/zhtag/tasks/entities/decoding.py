"""An entities head's best spans."""

from bisect import bisect_right
from itertools import chain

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

    The decoder then looks at that line again. An entity that is still at fault after a few tries is dropped.
    """
    faults, types = Faults(document, edges), [label[2:] for label in scheme.labels]
    lattice = Lattice(logits, edges, scheme)
    lines = [(0, document.size)]
    sound: list[tuple[int, int, int]] = []
    for retries_left in range(_RETRIES, -1, -1):
        found = [entity for line in lines for entity in lattice.entities(*line)]
        constraints = [faults.of(start, end, types[label]) for start, end, label in found]
        sound += [entity for entity, at_fault in zip(found, constraints, strict=True) if not at_fault]
        if not retries_left or not any(constraints):
            break
        if retries_left == _RETRIES:  # The first change, which the caller must not see.
            logits, edges = logits.copy(), edges.copy()
            lattice.use(logits, edges)
        flat = list(chain.from_iterable(constraints))
        _constrain(logits, edges, flat)
        lines = _decode_again(lattice, sorted(each.start for each in flat))
        sound = _outside(lines, sound)
    sound.sort()
    chances = lattice.chances(sound)
    return [
        Span(start, end, types[label], round(chance, 4))
        for (start, end, label), chance in zip(sound, chances, strict=True)
    ]


def _constrain(logits: Floats, edges: Bytes, constraints: list[Constraint]) -> None:
    spared: set[int] = set()  # A lone 《 may be just what its neighbour lacks.
    for start, end, joined in constraints:
        if joined:
            edges[start + 1 : end] = JOIN
            spared.update(range(start, end))
    for start, end, joined in constraints:
        if not joined and not spared.issuperset(range(start, end)):
            logits[start:end, 1:] = -np.inf


def _decode_again(lattice: Lattice, units: list[int]) -> list[tuple[int, int]]:
    """The lines of these units, each once and in order."""
    lines: list[tuple[int, int]] = []
    for unit in units:
        if not lines or unit >= lines[-1][1]:
            lines.append(lattice.decode_again(unit))
    return lines


def _outside(
    lines: list[tuple[int, int]], entities: list[tuple[int, int, int]]
) -> list[tuple[int, int, int]]:
    # A unit lies in a line if an odd number of these bounds are at or before it.
    bounds = list(chain.from_iterable(lines))
    return [entity for entity in entities if bisect_right(bounds, entity[0]) % 2 == 0]
