"""The thread that runs the model on whatever is queued.

There is no timer: an idle model takes a lone text at once, and batches grow while it is busy.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from zhtag.errors import ModelError
from zhtag.model.batches import Batch, Job, WindowQueue, run_batch
from zhtag.model.cuda import DeviceLost
from zhtag.service.engine.metrics import Metrics
from zhtag.service.engine.priority import give_way
from zhtag.service.engine.refusals import Refusal
from zhtag.tagger import Tagger
from zhtag.text.document import UNK

FAILURES_BEFORE_UNREADY = 3
_PROBE_SECONDS = 1.0

log = logging.getLogger("zhtag")


@dataclass(slots=True)
class _Ticket:
    done: asyncio.Future[None]
    queued_at: float | None  # None once its first batch has started.


class Batcher:
    def __init__(
        self, tagger: Tagger, metrics: Metrics, batch_tokens: int, queue_tokens: int, niceness: int = 0
    ) -> None:
        self._tagger, self._metrics, self._niceness = tagger, metrics, niceness
        self.batch_tokens, self.queue_tokens = batch_tokens, queue_tokens
        self._queue = WindowQueue()
        self._tickets: dict[Job, _Ticket] = {}
        self._changed = threading.Condition(threading.Lock())
        self._stopping = False
        self._failures = 0
        self.lost: DeviceLost | None = None
        self.when_lost: Callable[[], None] = lambda: None  # Called once, on the event loop.
        self._thread = threading.Thread(target=self._work, name="model", daemon=True)
        metrics.queue_capacity.set(queue_tokens)

    @property
    def healthy(self) -> bool:
        return not self.lost and self._failures < FAILURES_BEFORE_UNREADY

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join()

    def warm_up(self) -> None:
        """Runs the largest batch, since onnxruntime's memory arena grows to it anyway and never shrinks."""
        window = self._tagger.manifest.window
        rows = np.full((max(self.batch_tokens // window, 1), window), UNK, np.int32)
        self._tagger.session.run(rows, list(self._tagger.manifest.heads))

    def check_room(self, tokens: int, reserved: int = 0) -> None:
        """An empty queue takes any request, so that none within the other limits is refused for ever."""
        waiting = self._queue.tokens + reserved
        if tokens and waiting and waiting + tokens > self.queue_tokens:
            raise Refusal(
                "overloaded",
                f"the queue is full: {waiting:,} tokens wait, this request has about {tokens:,}, "
                f"and the limit is {self.queue_tokens:,} (--max-queue-tokens)",
            )

    async def run(self, job: Job) -> None:
        """Returns when the job has its logits. Cancelling drops whatever of it is still queued."""
        if not job.waiting:
            return
        done = self._loop.create_future()
        with self._changed:
            self._tickets[job] = _Ticket(done, time.perf_counter())
            self._queue.add(job)
            self._metrics.queue_tokens.set(self._queue.tokens)
            self._changed.notify()
        try:
            await done
        except asyncio.CancelledError:
            with self._changed:
                self._tickets.pop(job, None)
                self._queue.drop(job)
                self._metrics.queue_tokens.set(self._queue.tokens)
                self._metrics.abandoned.inc(job.tokens)
            raise

    def _work(self) -> None:
        if self._tagger.session.device == "cpu":  # A GPU must be fed at once.
            give_way(self._niceness)
        while True:
            with self._changed:
                timeout = None if self.healthy or self.lost else _PROBE_SECONDS
                self._changed.wait_for(lambda: self._queue or self._stopping, timeout)
                if self._stopping:
                    return
                batch = self._take() if self._queue else Batch()
            failure = self._attempt(batch)
            with self._changed:
                ended = [job for job in batch.jobs if failure or not job.waiting]
                for job in ended:
                    self._queue.drop(job)
                self._metrics.queue_tokens.set(self._queue.tokens)
                futures = [self._tickets.pop(job).done for job in ended if job in self._tickets]
            if futures:
                self._loop.call_soon_threadsafe(_resolve, futures, failure)

    def _take(self) -> Batch:
        batch = self._queue.take(self.batch_tokens)
        now = time.perf_counter()
        for job in batch.jobs:
            ticket = self._tickets[job]
            if ticket.queued_at is not None:
                self._metrics.queue_duration.observe(now - ticket.queued_at)
                ticket.queued_at = None
        self._metrics.queue_tokens.set(self._queue.tokens)
        self._metrics.batch_size.observe(len(batch))
        return batch

    def _attempt(self, batch: Batch) -> str | None:
        """Runs a batch, or with none a probe, since an unready service is sent no work to recover on."""
        was_healthy, failure = self.healthy, None
        try:
            if batch:
                began = time.perf_counter()
                tokens = run_batch(self._tagger.session, batch)
                self._metrics.batch_tokens.observe(tokens)
                self._metrics.inference_duration.observe(time.perf_counter() - began)
            else:
                self.warm_up()
            self._failures = 0
        except Exception as error:  # Whatever it is, this thread must outlive it.
            failure = f"{type(error).__name__}: {error}"
            log.error("a batch of %d windows failed: %s", len(batch), failure)
            self._metrics.failures.inc()
            self._failures += 1
            if isinstance(error, DeviceLost) and not self.lost:
                self.lost = error
                self._loop.call_soon_threadsafe(self.when_lost)
        if was_healthy != self.healthy:
            self._metrics.unready.inc(-1 if self.healthy else 1)
        return failure


def _resolve(futures: list[asyncio.Future[None]], failure: str | None) -> None:
    for future in futures:
        if future.done():
            continue
        if failure:
            future.set_exception(ModelError(failure))
        else:
            future.set_result(None)
