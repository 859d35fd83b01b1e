"""Threads that run the parts of a batch side by side."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")


class BatchThreads:
    def __init__(self, size: int) -> None:
        self.size = size
        self._pools: dict[int, ThreadPoolExecutor] = {}  # By process, since a fork copies no thread.

    def map(self, work: Callable[[A], B], parts: Sequence[A]) -> list[B]:
        """The calling thread takes its share, from the front."""
        own = math.ceil(len(parts) / self.size)
        if own == len(parts):
            return list(map(work, parts))
        if (process := os.getpid()) not in self._pools:
            self._pools[process] = ThreadPoolExecutor(self.size - 1, "model")
        others = self._pools[process].map(work, parts[own:])
        return [*map(work, parts[:own]), *others]
