"""A job's texts under a task's dictionaries: the edges that they allow, and each head's words."""

from collections.abc import Collection

import numpy as np

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules.dictionary import NO_MATCHES, Matches, find_matches, non_words
from zhtag.tasks.cutting import Cutter, GapCutter, TagCutter, bounds_without
from zhtag.tasks.spans import Ranges, Span
from zhtag.tasks.task import DictionaryTask
from zhtag.text.arrays import Bytes, Floats, Ints, covered
from zhtag.text.edges import FREE, JOIN, WORD_CUT

# With a smaller chance of a word's edge, the model is sure that a place lies inside a word.
_POSSIBLE_EDGE = 0.05
# How many of a match's two ends must be possible edges.
_ENDS_NEEDED = {"force": 0, "auto": 1, "soft": 2}


def dictionary_heads(task: DictionaryTask[object], model: Model) -> list[str]:
    """The head whose words decide which matches count, if any does."""
    if not task.dictionaries or task.dictionary_mode == "force":
        return []
    if model.word_heads:
        return [model.finest_head]
    if task.dictionary_mode == "soft":
        raise InputError("a soft dictionary needs a model with a words head")
    return []


class Reading:
    def __init__(self, task: DictionaryTask[object], model: Model, job: Job) -> None:
        self.model, self.document, self._job = model, job.document, job
        self.dictionaries = task.dictionaries
        self.edges, self.matches = self.document.edges, NO_MATCHES
        self.non_words: Collection[tuple[int, int]] = ()
        self._gap_scores: Floats | None = None
        self._cuts: dict[str, Ranges] = {}
        if self.dictionaries:
            self.non_words = non_words(self.dictionaries, self.document)
            self.possible_edges = self.edges != JOIN
            self.ends_needed = _ENDS_NEEDED[task.dictionary_mode or "auto"]
            for head in dictionary_heads(task, model):
                self.possible_edges[:-1] &= self._cutter(head).chances(self.edges) >= _POSSIBLE_EDGE
            self.matches = find_matches(
                self.dictionaries, self.document, self.possible_edges, self.ends_needed
            )
            self.edges = _kept_whole(self.edges, self.matches)

    def logits(self, head: str) -> Floats:
        """A row for each unit."""
        if not self.document.size:  # Nothing has run.
            return np.zeros((0, len(self.model.manifest.heads[head].labels)), np.float32)
        return self._job.logits[head].take(self.document.slots, axis=0)

    def words(self, head: str) -> Ranges:
        if head not in self._cuts:
            self._cuts[head] = self.words_under(head, self.edges)
        return self._cuts[head]

    def words_under(self, head: str, edges: Bytes) -> Ranges:
        bounds = self.bounds(head, edges)
        return bounds[:-1], bounds[1:]

    def bounds(self, head: str, edges: Bytes) -> Ints:
        """Where each word starts, and then where the last one ends."""
        cutter = self._cutter(head)
        return bounds_without(self.non_words, cutter, edges) if self.non_words else cutter.bounds(edges)

    def _cutter(self, head: str) -> Cutter:
        network = self.model.word_network
        if network is None or head not in network.heads:
            return TagCutter(self.document, self.logits(head), self.model.schemes[head])
        if self._gap_scores is None:
            self._gap_scores = network.scores(self.document)
        return GapCutter(self.document, self._gap_scores[network.heads.index(head)])

    def labelled_entries(self) -> list[Span]:
        starts, ends, entries = self.matches
        rows = zip(starts.tolist(), ends.tolist(), entries, strict=True)
        return [Span(start, end, entry.label) for start, end, entry in rows if entry.label]


def _kept_whole(edges: Bytes, matches: Matches) -> Bytes:
    if not matches.entries:
        return edges
    edges = edges.copy()
    edges[covered(matches.starts + 1, matches.ends, len(edges))] = JOIN
    at = np.concatenate([matches.starts, matches.ends])
    edges[at[edges[at] == FREE]] = WORD_CUT
    return edges
