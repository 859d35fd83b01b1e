"""zhtag's models beside jieba, rjieba and LAC, in one run: speed on one thread, accuracy and start-up."""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench import megabytes, timed
from client import drive, lists
from processes import ZHTAG, Running
from rivals import Jieba, Lac, Rival, Rjieba, Zhtag
from texts import gold_sentences, public
from turns import Timer, speeds
from zhtag import Tagger
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.evaluation.scoring import Comparison, overall

_SETS = {
    "PKU words": "pku_test_gold.utf8",
    "MSRA": "msra-ner-test.txt",
    "AISHELL": "modern/aishell-test.txt",
    "CMNER": "modern/cmner-test.txt",
}
_REQUEST = 64  # Sentences.
_PEAK = "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"


def _f1(rival: Rival, sentences: Sequence[Sentence]) -> float:
    texts = [each.text for each in sentences]
    if sentences[0].entities is None:
        gold, found = [each.words or [] for each in sentences], rival.words(texts)
    else:
        gold, found = [_names(each) for each in sentences], rival.entities(texts)
    rows = zip(sentences, gold, found, strict=True)
    return overall([Comparison(each, frozenset(right), frozenset(got)) for each, right, got in rows]).f1


def _names(sentence: Sentence) -> list[Span]:
    return [span for span in sentence.entities or () if span.label != "MISC"]


def _over_http(server: Running, clients: int, texts: Sequence[str]) -> float:
    load = drive(server.port, lists(texts, _REQUEST), clients)
    assert len(load.results()) == len(texts)
    return load.seconds


def _print_speeds(title: str, timers: dict[str, Timer], texts: list[str], rounds: int) -> None:
    found = speeds(timers, texts, rounds)
    print(f"\n| {title} | Characters/s | Against jieba |\n|---|--:|--:|")
    for name, speed in found.items():
        print(f"| {name} | {speed:,.0f} | {speed / found['jieba, a sentence a call']:.3g} |", flush=True)


def _print_starts(programs: dict[str, str], rounds: int) -> None:
    """jieba has its cache by now, as it has on every start but the first."""
    commands = {name: [sys.executable, "-c", f"{program}\n{_PEAK}"] for name, program in programs.items()}
    runs = {name: partial(subprocess.check_output, each) for name, each in commands.items()}
    turns = [{name: timed(run) for name, run in runs.items()} for _ in range(rounds)]
    print("\n| A new process's first sentence | Seconds | MB |\n|---|--:|--:|")
    for name, run in runs.items():
        seconds = statistics.median(turn[name] for turn in turns)
        print(f"| {name} | {seconds:.2f} | {int(run()) * 1024 / 1e6:.0f} |", flush=True)


def _print_scores(rivals: dict[str, Rival]) -> None:
    sets = {name: public(file) for name, file in _SETS.items()}
    print("\n| F1 |", " | ".join(sets), "|\n|---|" + "--:|" * len(sets))
    for name, rival in rivals.items():
        print(f"| {name} |", " | ".join(f"{_f1(rival, each):.1f}" for each in sets.values()), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["fast", "open"])
    parser.add_argument("--lac", type=Path, metavar="PYTHON", help="a Python that has LAC installed")
    parser.add_argument("--rounds", type=int, default=7, help="the median is reported")
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()

    rivals: dict[str, Rival] = {name: Zhtag(Tagger.load(name, "cpu", threads=1)) for name in options.models}
    rivals |= {"jieba": Jieba(), "rjieba": Rjieba()}
    if options.lac:
        rivals["LAC"] = Lac(options.lac)
    texts = [each.text for each in gold_sentences(None)]

    def timers(entities: bool) -> dict[str, Timer]:
        ways = {name: rival.timers(entities) for name, rival in rivals.items()}
        return {f"{name}, {way}": timer for name in ways for way, timer in ways[name].items()}

    with ExitStack() as stack:
        of_words = timers(entities=False)
        for name in options.models:
            server = stack.enter_context(Running(*ZHTAG, "--model", name, "--device", "cpu"))
            print(
                f"{name}: a server is ready in {server.ready_seconds:.1f} s, with {megabytes(server):.0f} MB"
            )
            of_words[f"{name}, lists over HTTP, 1 client"] = partial(_over_http, server, 1)
            of_words[f"{name}, lists over HTTP, 4 clients"] = partial(_over_http, server, 4)
        _print_speeds("Words", of_words, texts, options.rounds)
    _print_speeds("Entities", timers(entities=True), texts, options.rounds)

    programs = {
        name: f"import zhtag; zhtag.Tagger.load({name!r}).segment('他在北京')" for name in options.models
    }
    programs["jieba"] = "import jieba; jieba.setLogLevel(30); jieba.lcut('他在北京')"
    _print_starts(programs, options.rounds)
    if not options.speed_only:
        _print_scores(rivals)


if __name__ == "__main__":
    main()
