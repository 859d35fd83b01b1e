"""uvicorn's HTTP/1.1 connection, with the limits that it lacks and without its fault on `Upgrade`.

uvicorn's other parser, h11, has a limit and no such fault, but nearly doubles the cost of a request.
This relies on uvicorn's private methods, so pyproject.toml allows only the minor version that was tested.
"""

import asyncio
from collections.abc import Callable

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from zhtag.service.engine.core import Service
from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.refusals import refuse
from zhtag.service.http.request_ids import new_id

_PIECE = 8192  # Parsed at a time. One read can hold ten thousand pipelined requests.


class _Flow(FlowControl):
    """uvicorn reads on after each reply, however many pipelined requests are waiting."""

    def __init__(self, transport: asyncio.Transport, waiting: Callable[[], object]) -> None:
        super().__init__(transport)
        self._waiting = waiting

    def resume_reading(self) -> None:
        if self.read_paused and not self._waiting():
            super().resume_reading()


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._service: Service = self.app_state["service"]
        self._unparsed = b""
        self._header_bytes = 0  # Since the last headers or piece of body, so trailers count too.
        self._refused = False
        self._write_timer: asyncio.TimerHandle | None = None
        self.flow = _Flow(transport, self.pipeline.__len__)
        # This runs from here, or from the last reply, until the next request's headers are whole.
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self.resume_writing()

    def data_received(self, data: bytes) -> None:
        self._parse(self._unparsed + data)

    def _parse(self, data: bytes) -> None:
        limit, at = self._service.settings.max_header_bytes, 0
        while at < len(data) and not self._refused and not self.pipeline:
            piece = data[at : at + min(_PIECE, limit - self._header_bytes)]
            self._header_bytes += len(piece)
            try:
                self.parser.feed_data(piece)
                at += len(piece)
            except httptools.HttpParserUpgrade as upgrade:
                data, at = self._decline_upgrade() + data[at + upgrade.args[0] :], 0
            except httptools.HttpParserError:
                self._refuse(Refusal("invalid_http", "the request is not valid HTTP/1.1"))
            if self._header_bytes >= limit:
                cause = f"the request's headers are too long: the limit is {limit:,} (--max-header-bytes)"
                self._refuse(Refusal("headers_too_large", cause))
        self._unparsed = b"" if self._refused else data[at:]

    def _should_upgrade(self) -> bool:
        return True  # Makes uvicorn pass over a request that asks for one, and leave it to `_parse`.

    def _decline_upgrade(self) -> bytes:
        """httptools has skipped the body. So this gives the headers to parse again, less `Upgrade`."""
        method = self.parser.get_method()
        if method == b"CONNECT":
            self._refuse(Refusal("invalid_http", "this service is not a proxy"))
        lines = [b"%s %s HTTP/%s" % (method, self.url, self.parser.get_http_version().encode())]
        lines += [name + b":" + value for name, value in self.headers if name != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's own.
        return b"\r\n".join([*lines, b"", b""])

    def _refuse(self, refusal: Refusal) -> None:
        if self._refused:
            return
        self._refused = True
        reply = refuse(refusal)
        self._service.metrics.requests.labels("other", reply.status_code).inc()
        headers = [*reply.raw_headers, (b"x-request-id", new_id()), (b"connection", b"close")]
        head = b"".join(b"%s: %s\r\n" % header for header in headers)
        self.transport.write(b"%s%s\r\n%s" % (STATUS_LINE[reply.status_code], head, reply.body))
        if self.cycle is None or self.cycle.response_complete:
            self.transport.write_eof()  # Closing on a client that still sends would destroy the reply.
        else:
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        super().on_headers_complete()
        if not self.parser.should_upgrade():
            self._unset_keepalive_if_required()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # What a refused request had sent.
        super().on_response_complete()
        if self.flow.read_paused and not self.pipeline and not self.transport.is_closing():
            self._parse(self._unparsed)
            self.flow.resume_reading()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._write_timer = self.loop.call_later(self._service.settings.deadline, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()
