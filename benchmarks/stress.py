"""The service under a long document, overload and abuse. Every loop here has a fixed count."""

import asyncio
import random
from collections import Counter

import orjson
import psutil

from bench import Bench, megabytes
from client import Connection, Reply, drive, on_a_clock, once, request, singles
from processes import Running
from texts import repeated


def _slowest(replies: list[Reply]) -> str:
    return f"{max((reply.seconds for reply in replies), default=0):.2f} s"


async def _beside_a_document(bench: Bench, port: int) -> list[Reply]:
    async with Connection(port) as connection:
        connection.writer.write(request("/segment", {"text": repeated("".join(bench.texts), 200_000)}))
        return [await once(port, each) for each in singles(bench.texts[:20])]


def _overload(bench: Bench, port: int, rate: float) -> str:
    """Requests arrive on a clock for five seconds, with a health check after every fiftieth."""
    texts = random.Random(0).choices(bench.texts, k=min(int(5 * rate), 10_000))
    probe = request("/health/ready")
    schedule = [(index / rate, data) for index, data in enumerate(singles(texts))]
    schedule = sorted(schedule + [(second, probe) for second, _ in schedule[::50]])
    answered = list(zip(schedule, on_a_clock(port, schedule), strict=True))
    replies = [reply for (_, data), reply in answered if data != probe]
    health = [reply for (_, data), reply in answered if data == probe]
    assert all(reply.status == 200 for reply in health)
    right = sum(
        reply.status == 200 and orjson.loads(reply.body)["words"] == bench.expected[text]
        for text, reply in zip(texts, replies, strict=True)
    )
    refused = [reply for reply in replies if reply.status == 429]
    return (
        f"{right} right, {len(refused)} refused within {_slowest(refused)}, "
        f"{len(replies) - right - len(refused)} other; "
        f"health within {_slowest(health)}"
    )


def load(bench: Bench) -> None:
    bench.expected  # noqa: B018
    # A small queue fills within the run; the long document gets the default.
    with bench.serve("--max-queue-tokens", 10_000) as server:
        sent = bench.texts[:200]
        rate = 10 * len(sent) / drive(server.port, singles(sent), 64).seconds
        bench.report.find(
            f"Ten times capacity ({rate:,.0f} requests a second)",
            _overload(bench, server.port, rate),
        )
    with bench.serve() as server:
        replies = asyncio.run(_beside_a_document(bench, server.port))
        assert all(reply.status == 200 for reply in replies)
        bench.report.find("Slowest of 20 sentences beside 200,000 characters", _slowest(replies))


async def _abuse(port: int, corpus: str, numbers: range, statuses: Counter[int]) -> None:
    waiting = iter(numbers)

    async def client() -> None:
        for number in waiting:
            rng = random.Random(number)
            start = rng.randrange(len(corpus) - 5000)
            data = request("/analyze", {"text": f"{number}{corpus[start:]}"[: round(5000 ** rng.random())]})
            async with Connection(port) as connection:
                if number % 20 == 0:  # Hangs up, in the body or after it.
                    connection.writer.write(data[: rng.choice([-3, None])])
                    continue
                if number % 20 == 1:  # Sends slowly.
                    connection.writer.write(data[:-3])
                    await asyncio.sleep(0.1)
                    data = data[-3:]
                elif number % 20 == 2:
                    data = request("/analyze", rng.randbytes(200))
                statuses[(await connection.send(data)).status] += 1

    await asyncio.gather(*(client() for _ in range(16)))


def _soak(bench: Bench, server: Running, count: int) -> None:
    corpus, statuses, levels = repeated("".join(bench.texts), 100_000), Counter[int](), []
    for quarter in range(4):
        asyncio.run(
            _abuse(server.port, corpus, range(quarter * count // 4, (quarter + 1) * count // 4), statuses)
        )
        levels.append(f"{megabytes(server):.0f} MB/{psutil.Process(server.process.pid).num_threads()}")
    answers = ", ".join(f"{number:,} × {status}" for status, number in sorted(statuses.items()))
    bench.report.find("Soak: memory/threads after each quarter", f"{', '.join(levels)}; {answers}")


def soak(bench: Bench) -> None:
    """Texts of 1 to 5,000 characters. A CPU gets through few of them with a transformer."""
    with bench.serve() as server:
        _soak(bench, server, 20_000 if bench.tagger.manifest.architecture == "lexicon" else 160)
