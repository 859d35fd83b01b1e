"""A load generator lean enough to share a small machine with the server. It talks only to loopback."""

import asyncio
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
        length = int(head.partition(b"content-length:")[2].partition(b"\r")[0])
        return Reply(int(head[9:12]), await self._reader.readexactly(length), time.perf_counter() - began)


async def once(port: int, data: bytes) -> Reply:
    """On a connection of its own. Status 0 means that the connection failed."""
    began = time.perf_counter()
    try:
        async with Connection(port) as connection:
            reply = await connection.send(data)
    except (OSError, EOFError):
        reply = Reply(0, b"", 0)
    return reply._replace(seconds=time.perf_counter() - began)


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


def lists(texts: Sequence[str], size: int) -> list[bytes]:
    return [request("/segment", {"texts": texts[at : at + size]}) for at in range(0, len(texts), size)]
