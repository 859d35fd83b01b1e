"""Sentences as arrays of tokens and labels, folded and windowed by the service's own code."""

from collections.abc import Mapping, Sequence

import numpy as np

from zhtag.model.manifest import Head
from zhtag.text.arrays import Ids, Ints, covered
from zhtag.text.document import Document
from zhtag.text.edges import JOIN
from zhtag.text.windows import windows
from zhtag_export.corpora.sentence import Sentence, relabelled
from zhtag_export.network.checkpoint import Checkpoint

IGNORED = -100  # The label of a position that teaches nothing.

# A sample is a matrix with a column for each token. These are its rows; each head's labels follow.
TOKEN, EDGE, LABELS = 0, 1, 2
# What the EDGE row says of the place before a token.
INSIDE, BETWEEN_SPANS, BETWEEN_WORDS = 0, 1, 2

_CHUNK = 5000


def _unit_spans(document: Document, sentences: Sequence[Sentence], head: Head) -> tuple[Ints, Ints, Ints]:
    index = {label: number for number, label in enumerate(head.types)}
    rows = [
        (origin + start, origin + end, index.get(label, 0))
        for origin, sentence in zip(document.origins, sentences, strict=False)
        for start, end, label in sentence.spans(head.kind) or ()
    ]
    starts, ends, types = np.array(rows, np.intp).reshape(-1, 3).T
    starts, ends = document.starts.searchsorted(starts), document.starts.searchsorted(ends)
    visible = ends > starts
    return starts[visible], ends[visible], types[visible]


def _labels(size: int, starts: Ints, ends: Ints, types: Ints, head: Head) -> tuple[Ints, Ints]:
    """Each unit's label, and the units that continue a span."""
    lengths = ends - starts
    # For each unit of each span: how far into the span it is, and which unit it is.
    offsets = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    units = starts.repeat(lengths) + offsets
    first, last = offsets == 0, offsets == lengths.repeat(lengths) - 1
    unit_types = types.repeat(lengths)
    labels = np.full(size, 0 if head.kind == "entities" else IGNORED)
    if head.kind == "words":
        begin, middle, end, single = (head.labels.index(tag) for tag in "BMES")
        labels[units] = np.select([first & last, first, last], [single, begin, end], middle)
    elif head.kind == "entities":
        begin_labels = np.array([head.labels.index(f"B-{name}") for name in head.types])
        inside_labels = np.array([head.labels.index(f"I-{name}") for name in head.types])
        labels[units] = np.where(first, begin_labels[unit_types], inside_labels[unit_types])
    else:
        labels[units] = unit_types
    return labels, units[~first]


def make_samples(
    sentences: Sequence[Sentence],
    tasks: Sequence[str],
    heads: Mapping[str, Head],
    model: Checkpoint,
    relabel: Mapping[str, Mapping[str, str]] | None = None,
    outside: Mapping[str, int] | None = None,
    ambiguous: Mapping[str, Mapping[str, int]] | None = None,
) -> list[Ids]:
    """A sample for each window. It has a row for each of `heads`, filled for those in `tasks`.

    `outside` gives a task another label than O for the text outside its entities, and `ambiguous` one for
    all of an entity of some type.
    """
    relabel, outside, ambiguous = relabel or {}, outside or {}, ambiguous or {}
    samples = []
    for low in range(0, len(sentences), _CHUNK):
        chunk = sentences[low : low + _CHUNK]
        document = model.encode([sentence.text for sentence in chunk])
        slots = document.slots
        matrix = np.full((LABELS + len(heads), len(document.tokens)), IGNORED, np.int32)
        matrix[TOKEN], matrix[EDGE] = document.tokens, INSIDE
        worded = any(heads[task].kind == "words" for task in tasks if task in heads)
        matrix[EDGE, slots[document.edges[:-1] != JOIN]] = BETWEEN_WORDS if worded else BETWEEN_SPANS
        for row, (name, head) in enumerate(heads.items(), LABELS):
            if name in tasks:
                spans = _unit_spans(document, [relabelled(each, relabel.get(name)) for each in chunk], head)
                labels, continuing = _labels(len(slots), *spans, head)
                matrix[row, slots] = np.where(labels == 0, outside.get(name, 0), labels)
                matrix[EDGE, slots[continuing]] = INSIDE
                for file_type, label in ambiguous.get(name, {}).items():
                    of_type = [relabelled(each, {file_type: file_type}) for each in chunk]
                    starts, ends, _ = _unit_spans(document, of_type, head)
                    matrix[row, slots[covered(starts, ends, len(slots))]] = label
        for _, start, end, keep_start, keep_end in windows(document, model.window):
            sample = matrix[:, start:end].copy()
            # Windows overlap, and each token is learned in the one that would answer for it.
            sample[LABELS:, : keep_start - start] = IGNORED
            sample[LABELS:, keep_end - start :] = IGNORED
            samples.append(sample)
    return samples
