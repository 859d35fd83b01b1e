"""Sharing runs of the model among jobs. Nothing here knows of threads or HTTP."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import Protocol

import numpy as np

from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import CLS, SEP, Document
from zhtag.text.windows import Window

_size = attrgetter("size")
_LOOKAHEAD = 64  # Jobs considered for a batch, beyond those that it has rows for.


class Runner(Protocol):
    """What gives logits: a session, or a network that is being trained."""

    @property
    def shares_rows(self) -> bool:
        """Whether several windows may lie in one row, since nothing passes between them."""

    @property
    def batch_tokens(self) -> int:
        """A good size for a batch."""

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """Each head's logits, [row, position, label], for rows padded with 0."""


class Job:
    """A document on its way through the model."""

    def __init__(self, document: Document, windows: list[Window], heads: Sequence[str]) -> None:
        self.document = document
        self.heads = heads
        self.waiting = sorted(windows)  # Taken from the end.
        self.tokens = sum(map(_size, windows))  # Of the waiting windows.
        self.logits: dict[str, Floats] = {}  # [token, label]


Batch = list[tuple[Job, Window]]


def width(batch: Batch) -> int:
    return batch[0][1].size


class WindowQueue:
    """Jobs take turns, so that a long document cannot hold up a short text."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[Job, None] = OrderedDict()
        self.tokens = 0

    def __bool__(self) -> bool:
        return bool(self._jobs)

    def add(self, job: Job) -> None:
        if job.waiting:
            self._jobs[job] = None
            self.tokens += job.tokens

    def drop(self, job: Job) -> None:
        if job in self._jobs:
            del self._jobs[job]
            self.tokens -= job.tokens

    def take(self, budget: int) -> Batch:
        """Windows that pad to at most `budget` tokens, or one window. The first is the longest.

        The job that has waited longest sets the width. Jobs with windows of about that width fill the rows
        in turn, then jobs with shorter ones. Those passed over are first in line for the next batch.
        """
        size = next(iter(self._jobs)).waiting[-1].size
        rows = max(budget // size, 1)
        ahead = list(islice(self._jobs, rows + _LOOKAHEAD))
        batch: Batch = []
        for shortest in (size * 2 // 3, 0):
            jobs = ahead
            while len(batch) < rows and (
                jobs := [job for job in jobs if job.waiting and shortest <= job.waiting[-1].size <= size]
            ):
                share = max((rows - len(batch)) // len(jobs), 1)
                for job in jobs[: rows - len(batch)]:
                    self._serve(job, share, batch)
        return batch

    def _serve(self, job: Job, count: int, batch: Batch) -> None:
        taken = job.waiting[: -count - 1 : -1]
        del job.waiting[-count:]
        batch += [(job, window) for window in taken]
        tokens = sum(map(_size, taken))
        job.tokens -= tokens
        self.tokens -= tokens
        if job.waiting:
            self._jobs.move_to_end(job)
        else:
            del self._jobs[job]


def shared_places(sizes: Sequence[int], row_size: int) -> list[int]:
    """Where each window starts, in rows laid end to end. A row takes the longest windows that still fit."""
    waiting = sorted(range(len(sizes)), key=sizes.__getitem__)
    places, place = [0] * len(sizes), 0
    while waiting:
        room = row_size - place % row_size
        if fitting := bisect_right(waiting, room, key=sizes.__getitem__):
            index = waiting.pop(fitting - 1)
            places[index], room = place, sizes[index]
        place += room
    return places


def run_batch(session: Runner, batch: Batch) -> int:
    """Runs the model and gives each job its logits. Returns how many tokens ran, with the padding."""
    row_size = width(batch)
    places: Sequence[int] = range(0, len(batch) * row_size, row_size)
    if session.shares_rows:
        places = shared_places([window.size for _, window in batch], row_size)
    tokens = np.zeros((max(places) // row_size + 1) * row_size, np.int32)
    for place, (job, (size, start, end, _, _)) in zip(places, batch, strict=True):
        tokens[place], tokens[place + size - 1] = CLS, SEP
        tokens[place + 1 : place + size - 1] = job.document.tokens[start:end]
    heads = list({head for job in dict(batch) for head in job.heads})
    outputs = session.run(tokens.reshape(-1, row_size), heads)
    logits = {head: each.reshape(len(tokens), -1) for head, each in zip(heads, outputs, strict=True)}
    for place, (job, (_, start, _, low, high)) in zip(places, batch, strict=True):
        shift = place + 1 - start
        for head in job.heads:
            if head not in job.logits:  # Zeros, since no window covers some of the whitespace.
                job.logits[head] = np.zeros((len(job.document.tokens), logits[head].shape[1]), np.float32)
            job.logits[head][low:high] = logits[head][low + shift : high + shift]
    return len(tokens)
