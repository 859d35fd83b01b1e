"""From a job's logits to words and entities, as ranges of units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhtag.model.batches import Job
from zhtag.model.manifest import Manifest
from zhtag.model.query import PII, POS, Query
from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.decoding.entities import best_entities
from zhtag.text.decoding.mentions import spans_to_redact
from zhtag.text.decoding.overlaps import settle, to_units
from zhtag.text.decoding.probabilities import softmax
from zhtag.text.decoding.schemes import bio, bmes
from zhtag.text.decoding.viterbi import best_path
from zhtag.text.dictionary import Matches, find_matches
from zhtag.text.document import Document
from zhtag.text.edges import CUT, FREE, JOIN, WORD_CUT
from zhtag.text.recognisers import RECOGNISERS, Found

# A soft entry matches where the model gives each of its ends at least this chance of being a word edge.
SOFT_EDGE = 0.05

_NONE = np.zeros(0, np.intp)
_NO_MATCHES = Matches(_NONE, _NONE, [])


class Words(NamedTuple):
    starts: Ints
    ends: Ints
    pos: list[str]


class Entities(NamedTuple):
    starts: Ints
    ends: Ints
    labels: list[str]
    scores: list[float]
    values: Sequence[str | None] = ()


NO_WORDS = Words(_NONE, _NONE, [])
NO_ENTITIES = Entities(_NONE, _NONE, [], [])


class Decoder:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._schemes = {
            name: (bmes if head.kind == "words" else bio)(head.labels, head.transitions)
            for name, head in manifest.heads.items()
            if head.kind != "classes"
        }
        self._entity_heads = {name for name, head in manifest.heads.items() if head.kind == "entities"}

    def decode(self, job: Job, query: Query) -> tuple[Words, Entities]:
        document = job.document
        if not len(document.slots):
            return NO_WORDS, NO_ENTITIES
        logits = {head: each.take(document.slots, axis=0) for head, each in job.logits.items()}
        edges = document.edges.copy()
        matches = self._match(job, query, logits) if query.dictionaries else _NO_MATCHES
        if matches.entries:
            edges[covered(matches.starts + 1, matches.ends, len(edges))] = JOIN
            _cut(edges, matches.starts, matches.ends)

        words, entities = NO_WORDS, NO_ENTITIES
        if query.schema is not None:
            entities = self._entities(document, logits, edges, matches, query)
        if query.granularity is not None:
            if entities.labels:
                edges[entities.starts] = edges[entities.ends] = CUT
            heads = ["fine", "coarse"] if query.indexes(self._manifest) else query.word_heads
            found = [self._words(logits, edges, head, matches, query.pos) for head in heads]
            words = found[0] if len(found) == 1 else _union(*found)
        return words, entities

    def _match(self, job: Job, query: Query, logits: dict[str, Floats]) -> Matches:
        edges = job.document.edges
        open_edges = edges != JOIN
        if head := query.soft_head(self._manifest):
            scheme = self._schemes[head]
            open_edges[:-1] &= softmax(scheme.masked(logits[head], edges)) @ scheme.opens >= SOFT_EDGE
        return find_matches(query.dictionaries, job.document, open_edges)

    def _words(
        self, logits: dict[str, Floats], edges: Bytes, head: str, matches: Matches, pos: bool
    ) -> Words:
        scheme = self._schemes[head]
        path = best_path(scheme.masked(logits[head], edges), edges, scheme)
        starts = scheme.opens.take(path).nonzero()[0]
        tags: list[str] = []
        if pos:
            # Log-probabilities are logits less a constant at each position, so the best sum is the same.
            labels = self._manifest.heads[POS].labels
            tags = [labels[best] for best in np.add.reduceat(logits[POS], starts).argmax(axis=1).tolist()]
            for word, entry in zip(
                starts.searchsorted(matches.starts).tolist(), matches.entries, strict=True
            ):
                tags[word] = entry.pos or tags[word]
        return Words(starts, np.concatenate([starts[1:], [len(path)]]), tags)

    def _entities(
        self, document: Document, logits: dict[str, Floats], edges: Bytes, matches: Matches, query: Query
    ) -> Entities:
        """The dictionary's come first, then the recognisers', then those of each head in turn."""
        heads = [name for name in query.schemas if name in self._entity_heads]
        ranked = [
            to_units(recogniser.find(document.text), document, edges, greedy=name == PII)
            for name, recogniser in RECOGNISERS.items()
            if name in query.schemas and name not in heads
        ]
        ranked += [best_entities(logits[head], edges, self._schemes[head]) for head in heads]
        if query.min_score:
            ranked = [[span for span in spans if span.score >= query.min_score] for spans in ranked]
        if query.redaction:
            spans = spans_to_redact(document, _labelled(matches), ranked, query.redaction.labels)
        else:
            spans = settle([_labelled(matches), *ranked])
        if not spans:
            return NO_ENTITIES
        starts, ends, labels, scores, values = zip(*spans, strict=True)
        return Entities(np.array(starts), np.array(ends), list(labels), list(scores), values)


def _labelled(matches: Matches) -> list[Found]:
    rows = zip(matches.starts.tolist(), matches.ends.tolist(), matches.entries, strict=True)
    return [Found(start, end, entry.label) for start, end, entry in rows if entry.label]


def _cut(edges: Bytes, starts: Ints, ends: Ints) -> None:
    at = np.concatenate([starts, ends])
    edges[at[edges[at] == FREE]] = WORD_CUT


def _union(fine: Words, coarse: Words) -> Words:
    starts, ends = np.concatenate([fine.starts, coarse.starts]), np.concatenate([fine.ends, coarse.ends])
    _, order = np.unique(starts * (ends[-1] + 1) + ends, return_index=True)
    pos = fine.pos + coarse.pos
    return Words(starts[order], ends[order], [pos[index] for index in order.tolist()] if pos else [])
