"""Sharing runs of the model among jobs. Nothing here knows of threads or HTTP."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from itertools import islice
from typing import Protocol

import numpy as np

from zhtag.core.windows import put_tokens, take_logits
from zhtag.text.arrays import Floats, Ids, Ints
from zhtag.text.document import Document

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

    def __init__(self, document: Document, windows: Ints | None, heads: Sequence[str]) -> None:
        self.document = document
        self.heads = heads
        self.logits: dict[str, Floats] = {}  # [token, label]
        self.waiting: list[int] = []  # The sizes of the windows that have not run. The longest go first.
        if windows is not None:
            self.windows = windows.take(windows[:, 0].argsort(kind="stable"), axis=0)
            self.waiting = self.windows[:, 0].tolist()
        self.tokens = sum(self.waiting)


class Batch:
    """Some windows of some jobs."""

    def __init__(self) -> None:
        self.parts: list[tuple[Job, Ints]] = []
        self.sizes: list[int] = []

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def jobs(self) -> list[Job]:
        return list(dict(self.parts))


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
        """Windows that pad to at most `budget` tokens, or one window.

        The job that has waited longest sets the width. Jobs with windows of about that width fill the rows
        in turn, then jobs with shorter ones. Those passed over are first in line for the next batch.
        """
        size = next(iter(self._jobs)).waiting[-1]
        rows = max(budget // size, 1)
        ahead = list(islice(self._jobs, rows + _LOOKAHEAD))
        batch = Batch()
        for shortest in (size * 2 // 3, 0):
            jobs = ahead
            while len(batch) < rows and (
                jobs := [job for job in jobs if job.waiting and shortest <= job.waiting[-1] <= size]
            ):
                share = max((rows - len(batch)) // len(jobs), 1)
                for job in jobs[: rows - len(batch)]:
                    self._serve(job, share, batch)
        return batch

    def _serve(self, job: Job, count: int, batch: Batch) -> None:
        left = max(len(job.waiting) - count, 0)
        taken = job.waiting[left:]
        batch.parts.append((job, job.windows[left : len(job.waiting)]))
        batch.sizes += taken
        del job.waiting[left:]
        tokens = sum(taken)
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
    row_size = max(batch.sizes)
    if session.shares_rows and len(batch) > 1:
        places = np.array(shared_places(batch.sizes, row_size))
    else:
        places = np.arange(0, len(batch) * row_size, row_size)
    tokens = np.zeros((places.max() // row_size + 1) * row_size, np.int32)
    placed, done = [], 0
    for job, windows in batch.parts:
        own_places = places[done : done + len(windows)]
        put_tokens(job.document, windows, own_places, tokens)
        placed.append((job, windows, own_places))
        done += len(windows)

    heads = list({head for job in batch.jobs for head in job.heads})
    outputs = session.run(tokens.reshape(-1, row_size), heads)
    logits = {
        head: np.ascontiguousarray(each).reshape(len(tokens), -1)
        for head, each in zip(heads, outputs, strict=True)
    }
    for job, windows, own_places in placed:
        for head in job.heads:
            if head not in job.logits:  # Zeros, since no window covers some of the whitespace.
                job.logits[head] = np.zeros((job.document.token_count, logits[head].shape[1]), np.float32)
            take_logits(logits[head], windows, own_places, job.logits[head])
    return len(tokens)
