"""Building the next batch on another thread, so that a GPU does not wait for Python."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from zhtag_export.data.stream import Stream

T = TypeVar("T")


class Prefetched(Generic[T]):
    """Steps must be asked for in order. `cursors` are as after the last batch given out, for resuming."""

    def __init__(self, stream: Stream, build: Callable[[int], T]) -> None:
        self._stream, self._build = stream, build
        self._builder = ThreadPoolExecutor(1, "batches")
        self._next: Future[T] | None = None
        self._cursors = list(stream.cursors)

    @property
    def cursors(self) -> list[int]:
        return self._cursors

    @cursors.setter
    def cursors(self, saved: list[int]) -> None:
        self._cursors, self._stream.cursors = saved, list(saved)

    def __call__(self, step: int) -> T:
        batch = (self._next or self._builder.submit(self._build, step)).result()
        self._cursors = list(self._stream.cursors)
        self._next = self._builder.submit(self._build, step + 1)
        return batch
