"""From a job's logits to words and entities, as ranges of units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zhtag.model.batches import Job
from zhtag.model.manifest import HeadKind, Manifest
from zhtag.model.query import PII, POS, Query, finest_head
from zhtag.rules import RECOGNISERS, Match
from zhtag.rules.dictionary import Matches, find_matches, nested_matches, non_words
from zhtag.text import index
from zhtag.text.arrays import Bools, Bytes, Ints, covered, reduced
from zhtag.text.decoding.entities import best_entities
from zhtag.text.decoding.mentions import spans_to_redact
from zhtag.text.decoding.overlaps import ranges, settle, to_units
from zhtag.text.decoding.schemes import bio, bmes
from zhtag.text.decoding.words import edge_chances, word_starts
from zhtag.text.edges import FREE, JOIN, WORD_CUT
from zhtag.text.lexicon import Lexicon
from zhtag.text.marks import IS_MARK

# A soft entry matches where the model gives each of its ends at least this chance of being a word edge.
SOFT_EDGE = 0.05
PUNCTUATION = "w"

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
    def __init__(self, manifest: Manifest, lexicon: Lexicon | None = None) -> None:
        self.manifest, self.lexicon = manifest, lexicon
        self.schemes = {
            name: (bmes if head.kind == "words" else bio)(head.labels, head.transitions)
            for name, head in manifest.heads.items()
            if head.kind != "classes"
        }

    def decode(self, job: Job, query: Query) -> tuple[Words, Entities]:
        if not len(job.document.slots):
            return NO_WORDS, NO_ENTITIES
        decoding = _Decoding(self, job, query)
        entities = NO_ENTITIES if query.schema is None else decoding.entities()
        return NO_WORDS if query.granularity is None else decoding.words(entities), entities


class _Decoding:
    """One job under one query. The dictionary constrains the entities, and both constrain the words."""

    def __init__(self, decoder: Decoder, job: Job, query: Query) -> None:
        self._manifest, self._schemes, self._lexicon = decoder.manifest, decoder.schemes, decoder.lexicon
        self._query = query
        self._document = document = job.document
        self._logits = {head: each.take(document.slots, axis=0) for head, each in job.logits.items()}
        self._edges, self._matches = document.edges, _NO_MATCHES
        self._non_words = non_words(query.dictionaries, document)
        self._cuts: dict[str, index.Ranges] = {}
        if query.dictionaries:
            self._open_edges: Bools = document.edges != JOIN
            if head := query.soft_head(self._manifest):
                chances = edge_chances(self._logits[head], document.edges, self._schemes[head])
                self._open_edges[:-1] &= chances >= SOFT_EDGE
            self._matches = find_matches(query.dictionaries, document, self._open_edges)
            self._edges = _kept_whole(document.edges, self._matches)

    def _heads(self, kind: HeadKind) -> list[str]:
        return [head for head in self._logits if self._manifest.heads[head].kind == kind]

    def entities(self) -> Entities:
        """The dictionary's come first, then the recognisers', then those of each head in turn."""
        query, document = self._query, self._document
        heads = [name for name in query.schemas if name in self._heads("entities")]
        ranked = [
            to_units(recogniser.find(document.spelt), document, self._edges, greedy=name == PII)
            for name, recogniser in RECOGNISERS.items()
            if name in query.schemas and name not in heads
        ]
        inside_words = self._inside_words() if heads and query.granularity is not None else None
        least = 0 if query.redaction else self._manifest.least_score
        for head in heads:
            ranked.append([span for span in self._named(head, inside_words) if span.score >= least])
        if query.min_score:
            ranked = [[span for span in spans if span.score >= query.min_score] for spans in ranked]
        if query.redaction:
            spans = spans_to_redact(document, _labelled(self._matches), ranked, query.redaction.labels)
        else:
            spans = settle([_labelled(self._matches), *ranked])
        if not spans:
            return NO_ENTITIES
        starts, ends, labels, scores, values = zip(*spans, strict=True)
        return Entities(np.array(starts), np.array(ends), list(labels), list(scores), values)

    def _inside_words(self) -> Bools:
        """The edges at which an entity would leave a non-word."""
        starts, ends = self._cut(finest_head(self._manifest))
        inside: Bools = self._edges == FREE
        inside[starts] = False
        # Two characters that another standard cuts apart are both words, as in 访华 and 中美.
        middles = starts[ends - starts == 2] + 1
        for head in self._heads("words"):
            inside[middles[np.isin(middles, self._cut(head)[0])]] = False
        return inside

    def _named(self, head: str, inside_words: Bools | None = None) -> list[Match]:
        return best_entities(
            self._logits[head], self._edges, self._schemes[head], self._document, inside_words
        )

    def words(self, entities: Entities) -> Words:
        if self._query.indexes(self._manifest):
            starts, ends = self._index()
        else:
            cuts = [self._cut_around(head, entities) for head in self._query.word_heads]
            starts, ends = cuts[0] if len(cuts) == 1 else index.union(cuts)
        return Words(starts, ends, self._pos(starts, ends) if self._query.pos else [])

    def _cut_by(self, head: str, edges: Bytes) -> index.Ranges:
        starts = word_starts(
            self._logits[head], edges, self._schemes[head], self._document.links, self._non_words
        )
        return starts, np.concatenate([starts[1:], [len(edges) - 1]])

    def _cut(self, head: str) -> index.Ranges:
        if head not in self._cuts:
            self._cuts[head] = self._cut_by(head, self._edges)
        return self._cuts[head]

    def _cut_around(self, head: str, entities: Entities) -> index.Ranges:
        if not entities.labels:
            return self._cut(head)
        if cut := self._cuts.get(head):
            bounds = np.zeros(len(self._edges), np.bool_)
            bounds[cut[0]] = bounds[-1] = True
            if bounds[entities.starts].all() and bounds[entities.ends].all():
                return cut
        edges = self._edges.copy()
        at = np.concatenate([entities.starts, entities.ends])
        edges[at] = np.maximum(edges[at], WORD_CUT)
        return self._cut_by(head, edges)

    def _index(self) -> index.Ranges:
        document = self._document
        found = [self._cut(head) for head in self._heads("words")]
        found += [ranges(self._named(head)) for head in self._heads("entities")]
        if self._matches.entries:
            # An entry must not cost the index the words that it hides.
            found += [self._cut_by(head, document.edges) for head in self._heads("words")]
            found.append(nested_matches(self._query.dictionaries, document, self._open_edges))
        listed = index.listed_words(document, self._lexicon)
        inner = index.inner_words(document, index.union(found), listed, self._non_words)
        return index.union([*found, *inner, *index.atom_parts(document)])

    def _pos(self, starts: Ints, ends: Ints) -> list[str]:
        labels, matches = self._manifest.heads[POS].labels, self._matches
        # Log-probabilities are logits less a constant at each position, so the best sum is the same.
        best = reduced(np.add, self._logits[POS], starts, ends).argmax(axis=1)
        if PUNCTUATION in labels:
            only_marks = reduced(np.logical_and, IS_MARK.take(self._document.shapes), starts, ends)
            best[only_marks] = labels.index(PUNCTUATION)
        tags = [labels[each] for each in best.tolist()]
        if matches.entries:
            size = len(self._edges)
            places = (starts * size + ends).searchsorted(matches.starts * size + matches.ends)
            for word, entry in zip(places.tolist(), matches.entries, strict=True):
                tags[word] = entry.pos or tags[word]
        return tags


def _labelled(matches: Matches) -> list[Match]:
    if not matches.entries:
        return []
    rows = zip(matches.starts.tolist(), matches.ends.tolist(), matches.entries, strict=True)
    return [Match(start, end, entry.label) for start, end, entry in rows if entry.label]


def _kept_whole(edges: Bytes, matches: Matches) -> Bytes:
    if not matches.entries:
        return edges
    edges = edges.copy()
    edges[covered(matches.starts + 1, matches.ends, len(edges))] = JOIN
    at = np.concatenate([matches.starts, matches.ends])
    edges[at[edges[at] == FREE]] = WORD_CUT
    return edges
