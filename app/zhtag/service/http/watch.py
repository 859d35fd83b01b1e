"""Ending a request's work when its deadline passes or its client hangs up."""

import asyncio
from typing import Self

from starlette.types import Receive

from zhtag.service.engine.refusals import Refusal

# Listening for a hang-up costs as much as decoding a sentence, so only a request that lasts gets a listener.
_PATIENCE = 0.1


def hung_up() -> Refusal:
    return Refusal("hung_up", "the client closed the connection")


class Watch:
    """Cancels the `with` block and raises the reason. uvicorn would let a handler run on for nobody."""

    def __init__(self, receive: Receive, deadline: float) -> None:
        self._receive, self._deadline = receive, deadline
        self._awaited = 2  # The body's end and the end of patience, in either order.
        self._listener: asyncio.Task[None] | None = None
        self._reason: Refusal | None = None

    def __enter__(self) -> Self:
        handler = asyncio.current_task()
        assert handler is not None
        self._handler = handler
        self._timer = handler.get_loop().call_later(min(_PATIENCE, self._deadline), self._lose_patience)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._timer.cancel()
        if self._listener:
            self._listener.cancel()
        if self._reason and self._handler.uncancel() == 0 and kind is asyncio.CancelledError:
            raise self._reason from None

    def may_listen(self) -> None:
        """To be called when the body has been read, after which only a disconnect can come."""
        self._awaited -= 1
        if not self._awaited:
            self._listener = asyncio.create_task(self._listen())

    def _lose_patience(self) -> None:
        late = Refusal("deadline_exceeded", f"no answer within {self._deadline:g} seconds (--deadline)")
        self._timer = self._handler.get_loop().call_later(max(self._deadline - _PATIENCE, 0), self._end, late)
        self.may_listen()

    async def _listen(self) -> None:
        await self._receive()
        self._end(hung_up())

    def _end(self, reason: Refusal) -> None:
        if self._reason is None:
            self._reason = reason
            self._handler.cancel()
