"""Counting and timing requests."""

import time
from collections.abc import Collection
from functools import cache

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zhtag.service.engine.metrics import Metrics
from zhtag.service.http.request_ids import take_id


def route_name(scope: Scope, routes: Collection[str]) -> str:
    """Any other path is a client's text."""
    path: str = scope["path"]
    return path if path in routes else "other"


class RequestMetrics:
    """Middleware that counts and times every request, and gives it its id, which spares a second layer."""

    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Collection[str]) -> None:
        self._app, self._routes = app, routes
        self._counter, self._timer = cache(metrics.requests.labels), cache(metrics.request_duration.labels)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        route = route_name(scope, self._routes)
        began, id_header = time.perf_counter(), take_id(scope)

        async def send_counted(message: Message) -> None:
            # Before the reply leaves, so that a scrape that follows it sees it.
            if message["type"] == "http.response.start":
                self._counter(route, int(message["status"])).inc()
                self._timer(route).observe(time.perf_counter() - began)
                message["headers"] = [*message.get("headers", ()), id_header]
            await send(message)

        try:
            await self._app(scope, receive, send_counted)
        except Exception:
            self._counter(route, 500).inc()
            raise
