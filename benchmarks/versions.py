"""This service against that of another checkout, such as a release, in one run."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client import drive, lists, singles
from processes import REPLAY, ZHTAG, Running, off_the_servers_core
from texts import gold_sentences
from turns import Timer, speeds

Requests = Callable[[Sequence[str]], list[bytes]]


def _seconds(server: Running, requests: Requests, clients: int, texts: Sequence[str]) -> float:
    load = drive(server.port, requests(texts), clients)
    assert len(load.results()) == len(texts)
    return load.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, metavar="CHECKOUT", help="with its core built, if it has one")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    options = parser.parse_args()
    texts = [each.text for each in gold_sentences(None)]

    def row(name: str, servers: tuple[Running, Running], requests: Requests, clients: int) -> None:
        timers: dict[str, Timer] = {
            version: partial(_seconds, server, requests, clients)
            for version, server in zip(("this", "other"), servers, strict=True)
        }
        this, other = speeds(timers, texts, options.rounds).values()
        print(f"| {name} | {this:,.0f} | {other:,.0f} | {this / other:.1f} |", flush=True)

    print("| Characters/s | This | The other | Ratio |\n|---|--:|--:|--:|")
    with Running(*ZHTAG) as this, Running(*ZHTAG, checkout=options.other) as other:
        row("/segment, single sentences, 16 clients", (this, other), singles, 16)

    # Both take the other's model. An edge network would answer /segment without the session.
    replay = *REPLAY, "--model", options.other / "models/fast"
    with Running(*replay) as this, Running(*replay, checkout=options.other) as other, off_the_servers_core():
        for server in (this, other):
            drive(server.port, lists(texts, 256), 1)  # Records the logits.
        for route in ("/segment", "/ner"):
            row(f"{route} without the model, lists", (this, other), partial(lists, size=1024, route=route), 1)
        row("/segment without the model, 128 clients", (this, other), singles, 128)


if __name__ == "__main__":
    main()
