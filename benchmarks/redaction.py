"""Redaction's recall on made-up support tickets, and what each recogniser costs.

The tickets are model-written and model-labelled. They are a test set: do not fit a rule to them.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from texts import gold_sentences
from zhtag import Tagger
from zhtag.cli.options import add_model, load_tagger
from zhtag.text.recognisers import RECOGNISERS, Found

MARK = re.compile(r"\{(\w+):([^}]*)\}")
REPEATS = ("0123456789", "一二三", "1 ", "123 ", "1-", "1.", "13800138000 ", "1年", "a@", "路1号")


def tickets() -> list[tuple[str, list[Found]]]:
    labelled = []
    for line in Path(__file__).with_name("tickets.txt").read_text("utf-8").splitlines():
        spans = []
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\2", line[: mark.start()]))
            spans.append(Found(start, start + len(mark[2]), mark[1]))
        labelled.append((MARK.sub(r"\2", line), spans))
    return labelled


def recall(tagger: Tagger) -> None:
    total, hidden, exact = Counter[str](), Counter[str](), Counter[str]()
    replaced = needless = 0
    for text, gold in tickets():
        entities = tagger.redact(text).entities
        covered = {at for entity in entities for at in range(entity.start, entity.end)}
        for span in gold:
            total[span.label] += 1
            exact[span.label] += span[:3] in [(each.start, each.end, each.label) for each in entities]
            if covered.issuperset(range(span.start, span.end)):
                hidden[span.label] += 1
            else:
                left = (c if at not in covered else "*" for at, c in enumerate(text))
                print("left:", span.label, "".join(left)[span.start : span.end])
        replaced += len(entities)
        for entity in entities:
            if not any(span.start < entity.end and entity.start < span.end for span in gold):
                needless += 1
                print("needless:", entity.label, entity.text)
    print("\n| Label | Spans | Wholly replaced | With exact edges and label |\n|---|---|---|---|")
    for label, count in total.most_common():
        print(f"| {label} | {count} | {hidden[label]} | {exact[label]} |")
    print(f"| All | {total.total()} | {hidden.total()} | {exact.total()} |")
    print(f"\n{needless} of {replaced} replacements touch no labelled span")


def microseconds(work: Callable[[], object], characters: int, runs: int) -> float:
    """CPU time for a character, in the best run."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) / characters * 1e6


def speed(tagger: Tagger) -> None:
    sentences = [each.text for each in gold_sentences(None)[:2000]]
    prose = "\n".join(sentences)
    model = microseconds(partial(tagger.ner, sentences), len(prose), 3)
    print(f"µs of CPU a character\nner, PKU test set: {model:.2f}")
    for name, recogniser in RECOGNISERS.items():
        alone = microseconds(partial(recogniser.find, prose), len(prose), 5)
        both = microseconds(partial(tagger.ner, sentences, schema=[name, "ner"]), len(prose), 3)
        print(f"{name}: {alone:.2f} alone; with ner, {both / model - 1:.0%} more than ner")
        for unit in REPEATS:
            small, large = (
                microseconds(partial(recogniser.find, unit * (size // len(unit))), size, 1)
                for size in (10_000, 100_000)
            )
            print(f"  {unit!r} repeated: {small:.2f} at 10,000 characters, {large:.2f} at 100,000")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model(parser)
    parser.add_argument("--speed", action="store_true", help="measure cost instead of recall")
    arguments = parser.parse_args()
    (speed if arguments.speed else recall)(load_tagger(arguments))


if __name__ == "__main__":
    main()
