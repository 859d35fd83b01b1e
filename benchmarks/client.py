"""A load generator lean enough to share a small machine with the server. It talks only to loopback."""

import asyncio
import selectors
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import orjson


class Reply(NamedTuple):
    status: int
    body: bytes
    seconds: float


def request(route: str, fields: object = None) -> bytes:
    body = b"" if fields is None else fields if isinstance(fields, bytes) else orjson.dumps(fields)
    head = f"{'GET' if fields is None else 'POST'} {route} HTTP/1.1\r\nHost: bench\r\n"
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def _length(head: bytes) -> int:
    return int(head.partition(b"content-length:")[2].partition(b"\r")[0])


class Connection:
    def __init__(self, port: int) -> None:
        self._port = port

    async def __aenter__(self) -> Self:
        self._reader, self.writer = await asyncio.open_connection("127.0.0.1", self._port, limit=2**24)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.close()

    async def send(self, data: bytes) -> Reply:
        began = time.perf_counter()
        self.writer.write(data)
        head = await self._reader.readuntil(b"\r\n\r\n")
        body = await self._reader.readexactly(_length(head))
        return Reply(int(head[9:12]), body, time.perf_counter() - began)


async def once(port: int, data: bytes) -> Reply:
    """On a connection of its own. Status 0 means that the connection failed."""
    began = time.perf_counter()
    try:
        async with Connection(port) as connection:
            reply = await connection.send(data)
    except (OSError, EOFError):
        reply = Reply(0, b"", 0)
    return reply._replace(seconds=time.perf_counter() - began)


def on_a_clock(port: int, requests: Sequence[tuple[float, bytes]]) -> list[Reply]:
    """Sends each at its second, on a new connection, whatever the service does. Times count from then.

    On bare sockets, since asyncio's connections cost the client more than a refusal costs the service.
    """
    replies = [Reply(0, b"", 0)] * len(requests)
    began, sent = time.perf_counter(), 0
    with selectors.DefaultSelector() as selector:
        while (sent < len(requests) or selector.get_map()) and (now := time.perf_counter() - began) < 300:
            if sent < len(requests) and requests[sent][0] <= now:
                connection = socket.socket()
                connection.connect(("127.0.0.1", port))
                connection.sendall(requests[sent][1])
                selector.register(connection, selectors.EVENT_READ, (connection, sent, bytearray()))
                sent += 1
            for key, _ in selector.select(requests[sent][0] - now if sent < len(requests) else 1):
                connection, index, received = key.data
                received += (piece := connection.recv(65536))
                head, ended, body = bytes(received).partition(b"\r\n\r\n")
                if whole := bool(ended) and len(body) == _length(head):
                    seconds = time.perf_counter() - began - requests[index][0]
                    replies[index] = Reply(int(head[9:12]), body, seconds)
                if whole or not piece:
                    selector.unregister(connection)
                    connection.close()
    return replies


@dataclass
class Load:
    replies: list[Reply]
    seconds: float

    def milliseconds(self, percentile: float) -> float:
        return 1000 * float(np.percentile([reply.seconds for reply in self.replies], percentile))

    def results(self) -> list[Any]:
        """One for each text that was sent."""
        if failed := [reply for reply in self.replies if reply.status != 200]:
            raise SystemExit(f"{len(failed)} requests failed: {failed[0].body.decode()}")
        bodies = [orjson.loads(reply.body) for reply in self.replies]
        return [result for body in bodies for result in body.get("results", [body])]


def drive(port: int, requests: Sequence[bytes], clients: int) -> Load:
    """Sends each request once, from clients that each wait for a reply before their next."""
    replies: dict[int, Reply] = {}
    waiting = iter(enumerate(requests))

    async def client() -> None:
        async with Connection(port) as connection:
            for index, data in waiting:
                replies[index] = await connection.send(data)

    async def everyone() -> None:
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(clients))), 900)

    began = time.perf_counter()
    asyncio.run(everyone())
    return Load([replies[index] for index in range(len(requests))], time.perf_counter() - began)


def singles(texts: Sequence[str]) -> list[bytes]:
    return [request("/segment", {"text": text}) for text in texts]


def lists(texts: Sequence[str], size: int, route: str = "/segment") -> list[bytes]:
    return [request(route, {"texts": texts[at : at + size]}) for at in range(0, len(texts), size)]
