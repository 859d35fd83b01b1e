"""A job's texts under a task's dictionaries: the edges that they allow, and each head's words."""

import numpy as np

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules.dictionary import NO_MATCHES, Matches, find_matches, non_words
from zhtag.tasks.spans import Ranges, Span
from zhtag.tasks.task import DictionaryTask
from zhtag.text.arrays import Bytes, Floats, covered
from zhtag.text.decoding.words import edge_chances, word_starts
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
        self.non_words = non_words(self.dictionaries, self.document)
        self._cuts: dict[str, Ranges] = {}
        if self.dictionaries and len(self.document.slots):
            self.possible_edges = self.edges != JOIN
            self.ends_needed = _ENDS_NEEDED[task.dictionary_mode or "auto"]
            for head in dictionary_heads(task, model):
                chances = edge_chances(self.logits(head), self.edges, model.schemes[head])
                self.possible_edges[:-1] &= chances >= _POSSIBLE_EDGE
            self.matches = find_matches(
                self.dictionaries, self.document, self.possible_edges, self.ends_needed
            )
            self.edges = _kept_whole(self.edges, self.matches)

    def logits(self, head: str) -> Floats:
        """A row for each unit."""
        return self._job.logits[head].take(self.document.slots, axis=0)

    def words(self, head: str) -> Ranges:
        if head not in self._cuts:
            self._cuts[head] = self.words_under(head, self.edges)
        return self._cuts[head]

    def words_under(self, head: str, edges: Bytes) -> Ranges:
        if len(edges) == 1:
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        scheme = self.model.schemes[head]
        starts = word_starts(self.logits(head), edges, scheme, self.document.links, self.non_words)
        return starts, np.concatenate([starts[1:], [len(edges) - 1]])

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
