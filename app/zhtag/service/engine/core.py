"""Answering tagging requests, with no knowledge of HTTP beyond the names of refusals."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import orjson

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.rules import RECOGNISERS
from zhtag.service.engine.batcher import Batcher
from zhtag.service.engine.budget import Budget
from zhtag.service.engine.grouping import Grouper
from zhtag.service.engine.metrics import Metrics
from zhtag.service.engine.refusals import Refusal, over_limit
from zhtag.service.engine.reloading import WatchedDictionary
from zhtag.service.settings import Settings
from zhtag.tagger import TASKS, Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.options import declared_options
from zhtag.tasks.redaction.task import Redact
from zhtag.tasks.search import INDEX
from zhtag.tasks.task import DictionaryTask, Task
from zhtag.tasks.words import Segment
from zhtag.text.windows import SPECIAL_TOKENS

# Requests up to this size are prepared and decoded on the event loop, where that takes a millisecond or so.
_INLINE_TOKENS = 1000
_GROUP_TOKENS = 4000
# Longer requests have threads of their own, so that an article never waits behind books.
_LONG_TOKENS = 20_000
_SAMPLE = "三月五日在北京市海淀区付了十元，电话010-62751234，见https://example.com"

T = TypeVar("T")


R = TypeVar("R")

log = logging.getLogger("zhtag")


def _characters_in(value: object) -> int:
    """Of an option's strings, such as a dictionary's, which are work to prepare as a text is."""
    if isinstance(value, str):
        return len(value)
    if isinstance(value, dict):
        return sum(map(_characters_in, value.items()))
    return sum(map(_characters_in, value)) if isinstance(value, list | tuple) else 0


class Service:
    def __init__(self, tagger: Tagger, settings: Settings, shared: Path | None = None) -> None:
        """`shared` is the folder that several workers have in common."""
        self.tagger, self.settings = tagger, settings
        session = tagger.session
        self.terms = tagger.manifest.terms or "Not stated in the model's folder."
        log.info("the terms of model %s: %s", tagger.manifest.name, self.terms)
        self.metrics = Metrics()
        gpu = "" if session.device_id is None else session.device_id
        self.metrics.model.labels(session.device, session.provider, session.precision, gpu).set(1)
        encoding = settings.dictionary_encoding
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
        for kind in TASKS:
            with suppress(InputError):  # This model lacks the task's heads.
                self.tagger.run([_SAMPLE], kind())
        self.tagger.run([_SAMPLE], self._task(Ner, {"schema": tuple(RECOGNISERS), "dictionary": ["十元"]}))
        self._task(Redact, {})  # Refuses a bad --pattern now.
        if INDEX in self.tagger.granularities:
            self.tagger.run([_SAMPLE], Segment(granularity=INDEX, terms=True))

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
        self, texts: Sequence[str], kind: type[Task[Any]], options: Mapping[str, Any], many: bool
    ) -> bytes:
        """The reply's JSON."""
        characters = self._check_limits(texts)
        size = characters + SPECIAL_TOKENS * len(texts)
        # Refusing on this estimate, before the work of preparing, keeps a 429 prompt under overload.
        self.batcher.check_room(size, self._reserved + self._grouper.pending)

        work = size + sum(map(_characters_in, options.values()))
        if work <= _INLINE_TOKENS:
            reply = await self._answer_short(texts, size, self._task(kind, options), many)
        else:
            threads = self._long_work if work > _LONG_TOKENS else self._short_work
            task, job = await self._aside(threads, size, lambda: self._prepare(texts, kind, options))
            self.batcher.check_room(job.tokens)
            await self.batcher.run(job)
            reply = await self._aside(threads, size, lambda: task.json(self.tagger.model, job, many))
        self.metrics.characters.inc(characters)
        return reply

    async def _answer_short(self, texts: Sequence[str], size: int, task: Task[Any], many: bool) -> bytes:
        model = self.tagger.model
        if model.session_heads(task.heads(model)):
            return orjson.dumps(task.reply(await self._grouper.tag(texts, size, task), many))
        return task.json(model, self.tagger.prepare(texts, task), many)  # Quicker than queueing it.

    def _task(self, kind: type[Task[R]], options: Mapping[str, Any]) -> Task[R]:
        """A request's options, over the service's own."""
        served: dict[str, Any] = {}
        if issubclass(kind, DictionaryTask):
            served["dictionary_mode"] = self.settings.dictionary_mode
            served["served_dictionary"] = self.dictionary.current
        if self.settings.pattern and "patterns" in declared_options(kind):
            served["patterns"] = self.settings.pattern
        return kind(**served | dict(options))

    def _prepare(
        self, texts: Sequence[str], kind: type[Task[R]], options: Mapping[str, Any]
    ) -> tuple[Task[R], Job]:
        task = self._task(kind, options)
        return task, self.tagger.prepare(texts, task)

    async def _run_inline(self, texts: list[str], task: Task[R]) -> list[R]:
        job = self.tagger.prepare(texts, task)
        await self.batcher.run(job)
        return task.answer(self.tagger.model, job)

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
