"""Noticing that a client has gone. uvicorn would let a handler run on for nobody."""

import asyncio

from starlette.types import Receive

from zhtag.service.engine.refusals import Refusal

_ROUND_SECONDS = 0.05


def hung_up() -> Refusal:
    return Refusal("hung_up", "the client closed the connection")


class HangUps:
    """Listening costs as much as decoding a sentence, so it starts only when a request outlasts a round."""

    def __init__(self) -> None:
        self._round: set[Listener] | None = None

    def listener(self, receive: Receive, timeout: asyncio.Timeout) -> "Listener":
        """For a request whose body has been read, after which only a disconnect can come."""
        if self._round is None:
            self._round, loop = set(), asyncio.get_running_loop()
            loop.call_later(_ROUND_SECONDS, self._end_round)
            loop.call_later(2 * _ROUND_SECONDS, _start, self._round)
        return Listener(self._round, receive, timeout)

    def _end_round(self) -> None:
        self._round = None


class Listener:
    """Turns a hang-up during the `with` block into a refusal, by bringing `timeout` forward."""

    task: asyncio.Task[None] | None = None

    def __init__(self, unfinished: set["Listener"], receive: Receive, timeout: asyncio.Timeout) -> None:
        self._unfinished, self._receive, self._timeout = unfinished, receive, timeout

    def __enter__(self) -> None:
        self._unfinished.add(self)

    def __exit__(self, *_: object) -> None:
        self._unfinished.remove(self)
        if self.task:
            if self.task.done():
                raise hung_up() from None
            self.task.cancel()

    async def listen(self) -> None:
        await self._receive()
        if not self._timeout.expired():
            self._timeout.reschedule(0)


def _start(unfinished: set[Listener]) -> None:
    for listener in unfinished:
        listener.task = asyncio.create_task(listener.listen())
