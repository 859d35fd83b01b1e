"""From a job's logits to words and entities, as ranges of units."""

from typing import NamedTuple

import numpy as np

from zhtag.model.batches import Job
from zhtag.model.manifest import Manifest
from zhtag.model.query import POS, Query
from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.decoding.probabilities import entity_probabilities, softmax
from zhtag.text.decoding.schemes import bio, bmes
from zhtag.text.decoding.viterbi import best_path
from zhtag.text.dictionary import Matches, find_matches
from zhtag.text.edges import CUT, FREE, JOIN, WORD_CUT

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

    def decode(self, job: Job, query: Query) -> tuple[Words, Entities]:
        document = job.document
        if not len(document.slots):
            return NO_WORDS, NO_ENTITIES
        logits = {head: each.take(document.slots, axis=0) for head, each in job.logits.items()}
        edges = document.edges.copy()
        matches = self._match(job, query, logits) if query.dictionaries else _NO_MATCHES
        if matches.entries:
            edges[covered(matches.starts + 1, matches.ends, len(edges))] = JOIN
            _cut(edges, matches.starts, matches.ends, WORD_CUT)

        words, entities = NO_WORDS, NO_ENTITIES
        if query.schema is not None:
            entities = self._entities(logits[query.schema], edges, query.schema, matches, query.min_score)
        if query.granularity is not None:
            if entities.labels:
                _cut(edges, entities.starts, entities.ends, WORD_CUT)
            found = [self._words(logits, edges, head, matches, query.pos) for head in query.word_heads]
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
        self, logits: Floats, edges: Bytes, head: str, matches: Matches, min_score: float
    ) -> Entities:
        scheme = self._schemes[head]
        found = [
            (int(matches.starts[index]), int(matches.ends[index]), entry.label, 1.0)
            for index, entry in enumerate(matches.entries)
            if entry.label
        ]
        if found:
            # The label need not be one of the model's, so the model is kept out of these ranges.
            low, high = np.array([each[:2] for each in found]).T
            logits[covered(low, high, len(logits)), 1:] = -np.inf
            _cut(edges, low, high, CUT)

        scores = scheme.masked(logits, edges)
        path = best_path(scores, edges, scheme)
        opens = scheme.opens.take(path)
        starts = opens.nonzero()[0]
        if len(starts):
            stops = np.concatenate([(opens | (path == 0)).nonzero()[0], [len(path)]])
            ends = stops[stops.searchsorted(starts, "right")]
            chances = entity_probabilities(scores, edges, scheme, path, starts, ends).round(4).tolist()
            labels = [scheme.labels[label][2:] for label in path[starts].tolist()]
            found += zip(starts.tolist(), ends.tolist(), labels, chances, strict=True)
        found = sorted(each for each in found if each[3] >= min_score)
        if not found:
            return NO_ENTITIES
        firsts, lasts, names, chances = zip(*found, strict=True)
        return Entities(np.array(firsts), np.array(lasts), list(names), list(chances))


def _cut(edges: Bytes, starts: Ints, ends: Ints, kind: int) -> None:
    at = np.concatenate([starts, ends])
    edges[at[edges[at] == FREE] if kind == WORD_CUT else at] = kind


def _union(fine: Words, coarse: Words) -> Words:
    starts, ends = np.concatenate([fine.starts, coarse.starts]), np.concatenate([fine.ends, coarse.ends])
    _, order = np.unique(starts * (ends[-1] + 1) + ends, return_index=True)
    pos = fine.pos + coarse.pos
    return Words(starts[order], ends[order], [pos[index] for index in order.tolist()] if pos else [])
