"""Answering tagging requests, with no knowledge of HTTP beyond the names of refusals."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from zhtag.model.query import INDEX, Query
from zhtag.rules import RECOGNISERS
from zhtag.rules.dictionary import Dictionary, Entry
from zhtag.service.engine.batcher import Batcher
from zhtag.service.engine.budget import Budget
from zhtag.service.engine.grouping import Grouper
from zhtag.service.engine.metrics import Metrics
from zhtag.service.engine.refusals import Refusal, over_limit
from zhtag.service.engine.reloading import WatchedDictionary
from zhtag.service.settings import Settings
from zhtag.tagger import Tagger
from zhtag.tasks.results import Result
from zhtag.text.windows import SPECIAL_TOKENS

# Requests up to this size are prepared and decoded on the event loop, where that takes a millisecond or so.
_INLINE_TOKENS = 1000
_GROUP_TOKENS = 4000
# Longer requests have threads of their own, so that an article never waits behind books.
_LONG_TOKENS = 20_000
_SAMPLE = "三月五日在北京市海淀区付了十元，电话010-62751234"

T = TypeVar("T")


def _with_entries(query: Query, entries: Sequence[Entry]) -> Query:
    if entries:
        query.dictionaries = (Dictionary(entries), *query.dictionaries)
    return query


class Service:
    def __init__(self, tagger: Tagger, settings: Settings, shared: Path | None = None) -> None:
        """`shared` is the folder that several workers have in common."""
        self.tagger, self.settings = tagger, settings
        session = tagger.session
        self.metrics = Metrics()
        gpu = "" if session.device_id is None else session.device_id
        self.metrics.model.labels(session.device, session.provider, session.precision, gpu).set(1)
        encoding = settings.dictionary_encoding or settings.encoding
        self.dictionary = WatchedDictionary(settings.dictionary, encoding, self.metrics, shared)
        self.budget = Budget(settings.max_buffered_bytes, self.metrics)
        queue_tokens = settings.max_queue_tokens or (4_000_000 if session.device == "cuda" else 320_000)
        self.batcher = Batcher(
            tagger,
            self.metrics,
            settings.batch_tokens or session.batch_tokens,
            queue_tokens,
            settings.niceness,
        )
        self._warm_up()
        self.draining = False
        self.in_flight = 0
        self._reserved = 0  # Tokens of requests that are being prepared or decoded on a thread.
        # No larger than a batch, so that a member waits for no more work than it would alone.
        self._grouper = Grouper(self._run_inline, min(self.batcher.batch_tokens, _GROUP_TOKENS))
        self._short_work, self._long_work = ThreadPoolExecutor(2, "text"), ThreadPoolExecutor(2, "long text")

    def _warm_up(self) -> None:
        self.batcher.warm_up()
        # These load their patterns and word lists on first use, which would stall the event loop.
        self.tagger.run([_SAMPLE], Query(schema=tuple(RECOGNISERS)))
        if INDEX in self.tagger.granularities:
            self.tagger.run([_SAMPLE], Query(INDEX, terms=True))

    def start(self) -> None:
        self.batcher.start()
        self.dictionary.start()

    def stop(self) -> None:
        self.dictionary.stop()
        self.batcher.stop()
        self._short_work.shutdown()
        self._long_work.shutdown()

    def count_in_flight(self, change: int) -> None:
        self.in_flight += change
        self.metrics.in_flight.set(self.in_flight)

    def check_alive(self) -> None:
        if self.batcher.lost:
            raise Refusal("not_ready", "the GPU is lost, and this process is exiting; the log has the cause")

    def check_admitting(self) -> None:
        self.check_alive()
        if self.draining:
            raise Refusal("not_ready", "the service is shutting down")

    def check_ready(self) -> None:
        self.check_admitting()
        if not self.batcher.healthy:
            raise Refusal("not_ready", "the model keeps failing; the log has the cause")

    async def drain(self) -> None:
        """Refuses new requests, and returns when the admitted ones are answered."""
        self.draining = True
        self.metrics.unready.inc()
        while self.in_flight:
            await asyncio.sleep(0.02)

    async def answer(
        self,
        texts: Sequence[str],
        query: Query,
        entries: Sequence[Entry],
        render: Callable[[list[Result]], T],
    ) -> T:
        characters = self._check_limits(texts)
        size = characters + SPECIAL_TOKENS * len(texts)
        # Refusing on this estimate, before the work of preparing, keeps a 429 prompt under overload.
        self.batcher.check_room(size, self._reserved + self._grouper.pending)
        query.dictionaries = () if self.dictionary.current is None else (self.dictionary.current,)

        work = size + sum(len(entry.text) for entry in entries) if entries else size
        if work <= _INLINE_TOKENS:
            reply = render(await self._grouper.tag(texts, size, _with_entries(query, entries)))
        else:
            threads = self._long_work if work > _LONG_TOKENS else self._short_work
            job = await self._aside(
                threads, size, lambda: self.tagger.prepare(texts, _with_entries(query, entries))
            )
            self.batcher.check_room(job.tokens)
            await self.batcher.run(job)
            reply = await self._aside(threads, size, lambda: render(self.tagger.finish(job, query)))
        self.metrics.characters.inc(characters)
        return reply

    async def _run_inline(self, texts: list[str], query: Query) -> list[Result]:
        job = self.tagger.prepare(texts, query)
        await self.batcher.run(job)
        return self.tagger.finish(job, query)

    def _aside(self, threads: ThreadPoolExecutor, size: int, work: Callable[[], T]) -> asyncio.Future[T]:
        """Counts against the queue until the thread is free, which a hang-up does not hasten."""
        loop = asyncio.get_running_loop()
        self._reserve(size)
        future = threads.submit(work)
        future.add_done_callback(lambda _: loop.call_soon_threadsafe(self._reserve, -size))
        return asyncio.wrap_future(future)

    def _reserve(self, size: int) -> None:
        self._reserved += size

    def _check_limits(self, texts: Sequence[str]) -> int:
        if len(texts) > self.settings.max_texts:
            raise over_limit(f"{len(texts):,} texts", self.settings.max_texts, "--max-texts")
        characters = sum(map(len, texts))
        if characters > self.settings.max_characters:
            raise over_limit(f"{characters:,} characters", self.settings.max_characters, "--max-characters")
        return characters
