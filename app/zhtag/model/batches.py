"""Sharing runs of the model among jobs. Nothing here knows of threads or HTTP."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter

import numpy as np

from zhtag.model.session import Session
from zhtag.text.arrays import Floats
from zhtag.text.document import CLS, SEP, Document
from zhtag.text.windows import Window

_size = attrgetter("size")
_LOOKAHEAD = 64  # Jobs considered for a batch, beyond those that it has rows for.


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


def run_batch(session: Session, batch: Batch) -> None:
    """Runs the model and gives each job its logits."""
    input_ids = np.zeros((len(batch), width(batch)), np.int32)
    input_ids[:, 0] = CLS
    for row, (job, (_, start, end, _, _)) in enumerate(batch):
        input_ids[row, 1 : end - start + 1] = job.document.tokens[start:end]
        input_ids[row, end - start + 1] = SEP
    heads = list({head for job in dict(batch) for head in job.heads})
    logits = dict(zip(heads, session.run(input_ids, heads), strict=True))
    for row, (job, (_, start, _, low, high)) in enumerate(batch):
        for head in job.heads:
            if head not in job.logits:  # Zeros, since no window covers some of the whitespace.
                job.logits[head] = np.zeros((len(job.document.tokens), logits[head].shape[2]), np.float32)
            job.logits[head][low:high] = logits[head][row, low - start + 1 : high - start + 1]
