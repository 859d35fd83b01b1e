"""Answering tagging requests, with no knowledge of HTTP beyond the names of refusals."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from zhtag.model.batches import Job
from zhtag.model.query import Query
from zhtag.model.results import Result
from zhtag.model.tagger import Tagger
from zhtag.service.engine.batcher import Batcher
from zhtag.service.engine.grouping import Grouper
from zhtag.service.engine.metrics import Metrics
from zhtag.service.engine.refusals import Refusal, over_limit
from zhtag.service.engine.reloading import WatchedDictionary
from zhtag.service.settings import Settings
from zhtag.text.dictionary import Dictionary, Entry
from zhtag.text.windows import SPECIAL_TOKENS

# Requests up to this size are prepared and decoded on the event loop, where that takes a millisecond or so.
_INLINE_TOKENS = 1000
_GROUP_TOKENS = 4000

T = TypeVar("T")


class Service:
    def __init__(self, tagger: Tagger, settings: Settings) -> None:
        self.tagger, self.settings = tagger, settings
        session = tagger.session
        self.metrics = Metrics()
        self.metrics.model.labels(session.device, session.provider, session.precision).set(1)
        self.dictionary = WatchedDictionary(settings.dictionary, settings.encoding, self.metrics)
        queue_tokens = settings.max_queue_tokens or (4_000_000 if session.device == "cuda" else 320_000)
        self.batcher = Batcher(
            tagger,
            self.metrics,
            settings.batch_tokens or session.batch_tokens,
            queue_tokens,
            settings.niceness,
        )
        self.batcher.warm_up()
        self.draining = False
        self.in_flight = 0
        self._reserved = 0  # Tokens of requests that are being prepared for the queue.
        # No larger than a batch, so that a member waits for no more work than it would alone.
        self._grouper = Grouper(self._run_inline, min(self.batcher.batch_tokens, _GROUP_TOKENS))
        self._helpers = ThreadPoolExecutor(2, "text")

    def start(self) -> None:
        self.batcher.start()
        self.dictionary.start()

    def stop(self) -> None:
        self.dictionary.stop()
        self.batcher.stop()
        self._helpers.shutdown()

    def count_in_flight(self, change: int) -> None:
        self.in_flight += change
        self.metrics.in_flight.set(self.in_flight)

    def check_admitting(self) -> None:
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
        if entries or size > _INLINE_TOKENS:
            reply = await self._answer_alone(texts, size, query, entries, render)
        else:
            reply = render(await self._grouper.tag(texts, size, query))
        self.metrics.characters.inc(characters)
        return reply

    async def _run_inline(self, texts: list[str], query: Query) -> list[Result]:
        job = self.tagger.prepare(texts, query)
        await self.batcher.run(job)
        return self.tagger.finish(job, query)

    async def _answer_alone(
        self,
        texts: Sequence[str],
        size: int,
        query: Query,
        entries: Sequence[Entry],
        render: Callable[[list[Result]], T],
    ) -> T:
        def prepare() -> Job:
            if entries:
                query.dictionaries = (Dictionary(entries), *query.dictionaries)
            return self.tagger.prepare(texts, query)

        self._reserved += size
        try:
            job = await self._aside(prepare)
        finally:
            self._reserved -= size
        self.batcher.check_room(job.tokens)
        await self.batcher.run(job)
        return await self._aside(lambda: render(self.tagger.finish(job, query)))

    def _aside(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._helpers, work)

    def _check_limits(self, texts: Sequence[str]) -> int:
        if len(texts) > self.settings.max_texts:
            raise over_limit(f"{len(texts):,} texts", self.settings.max_texts, "--max-texts")
        characters = sum(map(len, texts))
        if characters > self.settings.max_characters:
            raise over_limit(f"{characters:,} characters", self.settings.max_characters, "--max-characters")
        return characters
