"""One table of accuracy and speed: zhtag's models beside jieba and LAC, in one run."""

import argparse
import statistics
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import megabytes
from client import drive, lists
from processes import ZHTAG, Running
from rivals import Jieba, Lac, Rival, Zhtag
from texts import gold_sentences, public
from zhtag import Tagger
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.evaluation.scoring import Comparison, overall

_SETS = {"PKU words": "pku_test_gold.utf8", "MSRA": "msra-ner-test.txt", "AISHELL": "modern/aishell-test.txt"}
_TURN_SECONDS = 2
_REQUEST = 64  # Sentences.

Timer = Callable[[Sequence[str]], float]


def _f1(rival: Rival, sentences: Sequence[Sentence]) -> float:
    texts = [each.text for each in sentences]
    found: list[list[Span]]
    if sentences[0].entities is None:
        gold, found = [each.words for each in sentences], rival.words(texts)
    else:
        gold, found = [each.entities for each in sentences], rival.entities(texts)
    rows = zip(sentences, gold, found, strict=True)
    return overall([Comparison(each, frozenset(right or ()), frozenset(got)) for each, right, got in rows]).f1


def _over_http(server: Running, clients: int, texts: Sequence[str]) -> float:
    load = drive(server.port, lists(texts, _REQUEST), clients)
    assert len(load.results()) == len(texts)
    return load.seconds


def _speeds(timers: dict[str, Timer], texts: list[str], rounds: int) -> dict[str, float]:
    """Characters a second. They take turns, so that a noisy machine slows all alike."""
    shares = {}
    for name, timer in timers.items():
        timer(texts[:_REQUEST])  # Warms it up.
        requests = max(round(_TURN_SECONDS / timer(texts[:_REQUEST])), 2)
        shares[name] = texts[: requests * _REQUEST]
    turns = [{name: timer(shares[name]) for name, timer in timers.items()} for _ in range(rounds)]
    return {
        name: sum(map(len, share)) / statistics.median(turn[name] for turn in turns)
        for name, share in shares.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["fast", "news"])
    parser.add_argument("--lac", type=Path, metavar="PYTHON", help="a Python that has LAC installed")
    parser.add_argument("--rounds", type=int, default=7, help="the median is reported")
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()

    rivals: dict[str, Rival] = {name: Zhtag(Tagger.load(name, "cpu")) for name in options.models}
    rivals["jieba"] = Jieba()
    if options.lac:
        rivals["LAC"] = Lac(options.lac)
    timers: dict[str, Timer] = {name: rival.seconds for name, rival in rivals.items()}
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(Running(*ZHTAG, "--model", name, "--device", "cpu"))
            for name in options.models
        }
        for name, server in servers.items():
            timers[f"{name} over HTTP, 1 client"] = partial(_over_http, server, 1)
            timers[f"{name} over HTTP, 4 clients"] = partial(_over_http, server, 4)
        speeds = _speeds(timers, [each.text for each in gold_sentences(None)], options.rounds)
        for name, server in servers.items():
            print(f"{name}: ready in {server.ready_seconds:.1f} s, {megabytes(server):.0f} MB after the run")

    sets = {} if options.speed_only else {name: public(file) for name, file in _SETS.items()}
    print("|", " | ".join(["", "Characters/s", "Against jieba", *sets]), "|")
    print("|---|" + "--:|" * (2 + len(sets)))
    for name, speed in speeds.items():
        scores = [f"{_f1(rivals[name], each):.1f}" if name in rivals else "" for each in sets.values()]
        cells = [name, f"{speed:,.0f}", f"{speed / speeds['jieba']:.3f}", *scores]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
