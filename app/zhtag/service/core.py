"""Answering tagging requests, with no knowledge of HTTP beyond the names of refusals."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from zhtag.model.batches import Job
from zhtag.model.query import Query
from zhtag.model.results import Result
from zhtag.model.tagger import Tagger
from zhtag.service.batcher import Batcher
from zhtag.service.metrics import Metrics
from zhtag.service.refusals import Refusal, over_limit
from zhtag.service.reloading import WatchedDictionary
from zhtag.service.settings import Settings
from zhtag.text.dictionary import Dictionary, Entry

# Work on fewer characters than this is done on the event loop: it takes less than a change of thread.
_INLINE_CHARACTERS = 1000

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
            tagger, self.metrics, settings.batch_tokens or session.batch_tokens, queue_tokens
        )
        self.batcher.warm_up()
        self.draining = False
        self.in_flight = 0
        self._reserved = 0  # Characters of requests that are being prepared for the queue.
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
        # Refusing before the work of preparing keeps a 429 prompt under overload.
        self.batcher.check_room(characters, self._reserved)
        shared = self.dictionary.current

        def prepare() -> Job:
            own = Dictionary(entries) if entries else None
            query.dictionaries = tuple(filter(None, (own, shared)))
            return self.tagger.prepare(texts, query)

        def finish() -> T:
            return render(self.tagger.finish(job, query))

        heavy = characters + 5 * len(texts) + 10 * len(entries) > _INLINE_CHARACTERS
        self._reserved += characters
        try:
            job = await self._aside(prepare) if heavy else prepare()
        finally:
            self._reserved -= characters
        await self.batcher.run(job)
        reply = await self._aside(finish) if heavy else finish()
        self.metrics.characters.inc(characters)
        return reply

    def _aside(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._helpers, work)

    def _check_limits(self, texts: Sequence[str]) -> int:
        if len(texts) > self.settings.max_texts:
            raise over_limit(f"{len(texts):,} texts", self.settings.max_texts, "--max-texts")
        characters = sum(map(len, texts))
        if characters > self.settings.max_characters:
            raise over_limit(f"{characters:,} characters", self.settings.max_characters, "--max-characters")
        return characters
