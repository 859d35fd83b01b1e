"""Preparing and decoding together the short requests that arrive together.

For one sentence, numpy's cost for each call outweighs the work itself. Nothing waits for company: a group
is whatever the event loop has read in one turn.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from zhtag.tasks.task import Task


@dataclass(slots=True)
class _Group:
    texts: list[str] = field(default_factory=list)
    size: int = 0
    members: list[tuple[slice, asyncio.Future[list[Any]]]] = field(default_factory=list)
    listeners: int = 0
    task: asyncio.Task[None] = field(init=False)


class Grouper:
    def __init__(self, run: Callable[[list[str], Task[Any]], Awaitable[list[Any]]], largest: int) -> None:
        self._run, self._largest = run, largest
        self._open: dict[object, _Group] = {}
        self.pending = 0  # The size of the groups that have not started.

    async def tag(self, texts: Sequence[str], size: int, task: Task[Any]) -> list[Any]:
        """Only equal tasks share a group, so a wrong one fails none but its like."""
        key = task if task.texts_are_independent else object()
        group = self._open.get(key)
        if group is None or group.size + size > self._largest:
            group = self._open[key] = _Group()
            group.task = asyncio.create_task(self._answer(key, group, task))
        answered = asyncio.get_running_loop().create_future()
        group.members.append((slice(len(group.texts), len(group.texts) + len(texts)), answered))
        group.texts += texts
        group.size += size
        group.listeners += 1
        self.pending += size
        try:
            results: list[Any] = await answered
        except asyncio.CancelledError:
            group.listeners -= 1
            if not group.listeners:
                group.task.cancel()
            raise
        return results

    async def _answer(self, key: object, group: _Group, task: Task[Any]) -> None:
        # A task starts before any member can be woken by a cancellation, so these lines always run.
        self.pending -= group.size
        if self._open.get(key) is group:
            del self._open[key]
        try:
            results = await self._run(group.texts, task)
        except Exception as error:
            for _, answered in group.members:
                if not answered.done():
                    answered.set_exception(error)
        else:
            for part, answered in group.members:
                if not answered.done():
                    answered.set_result(results[part])
