"""Finishing admitted requests before uvicorn hears of a signal, and leaving when the GPU is lost."""

import asyncio
import logging
import signal
import threading
from types import FrameType

from zhtag.service.engine.core import Service

log = logging.getLogger("zhtag")


def drain_on_signals(service: Service) -> None:
    """uvicorn closes the port at once. Keeping it open lets callers and probes get a 503 meanwhile."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    uvicorn_handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}

    def pass_on(number: int) -> None:
        if callable(handler := uvicorn_handlers[signal.Signals(number)]):
            handler(number, None)

    async def drain(number: int) -> None:
        log.info("draining %d requests", service.in_flight)
        await service.drain()
        pass_on(number)

    def handle(number: int, _: FrameType | None) -> None:
        if service.draining:
            pass_on(number)
        else:
            asyncio.run_coroutine_threadsafe(drain(number), loop)

    def leave() -> None:
        # Without draining first, so that new connections go to other workers at once.
        log.error("exiting: %s", service.batcher.lost)
        pass_on(signal.SIGTERM)

    service.batcher.when_lost = leave
    for number in uvicorn_handlers:
        signal.signal(number, handle)
