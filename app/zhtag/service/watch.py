"""A released name. The service itself uses `asyncio.timeout` and `http.hang_ups`."""

import asyncio
from typing import Self

from starlette.types import Receive

from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.hang_ups import hung_up
from zhtag.service.http.transport import too_late


class Watch:
    """Cancels the `with` block when its deadline passes or its client hangs up, and raises the reason."""

    def __init__(self, receive: Receive, deadline: float) -> None:
        self._receive, self._deadline = receive, deadline
        self._reason: Refusal | None = None

    def __enter__(self) -> Self:
        handler = asyncio.current_task()
        assert handler is not None
        self._handler = handler
        timer = handler.get_loop().call_later(self._deadline, self._end, too_late(self._deadline))
        self._pending: list[asyncio.TimerHandle | asyncio.Task[None]] = [timer]
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for each in self._pending:
            each.cancel()
        if self._reason and self._handler.uncancel() == 0 and kind is asyncio.CancelledError:
            raise self._reason from None

    def may_listen(self) -> None:
        """To be called when the body has been read."""
        self._pending.append(asyncio.create_task(self._listen()))

    async def _listen(self) -> None:
        await self._receive()
        self._end(hung_up())

    def _end(self, reason: Refusal) -> None:
        if self._reason is None:
            self._reason = reason
            self._handler.cancel()
