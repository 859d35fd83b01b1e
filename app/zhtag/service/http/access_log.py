"""A line of JSON on standard output for each request. Paths and queries stay out, as they can hold text."""

import logging
import sys
import time
from collections.abc import Collection
from datetime import UTC, datetime

import orjson
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zhtag.service.http.metrics import route_name
from zhtag.service.http.request_ids import current_id


class AccessLog:
    def __init__(self, app: ASGIApp, routes: Collection[str]) -> None:
        self._app, self._routes = app, routes
        # Apart from the other loggers, whose level and format are not this one's.
        self._log = logging.Logger("zhtag.access")
        self._log.addHandler(logging.StreamHandler(sys.stdout))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status, size = time.perf_counter(), 500, 0

        async def send_measured(message: Message) -> None:
            nonlocal status, size
            status = message.get("status", status)
            size += len(message.get("body", b""))
            await send(message)

        try:
            await self._app(scope, receive, send_measured)
        finally:
            line = {
                "time": datetime.now(UTC),
                "request_id": current_id.get().decode(),
                "client": scope["client"][0] if scope.get("client") else None,
                "method": scope["method"],
                "route": route_name(scope, self._routes),
                "status": status,
                "bytes": 0 if scope["method"] == "HEAD" else size,
                "seconds": round(time.perf_counter() - began, 6),
            }
            self._log.info(orjson.dumps(line).decode())
