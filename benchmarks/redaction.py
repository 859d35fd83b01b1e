"""Redaction's recall on made-up support tickets, and what the recognisers cost.

The tickets are model-written and model-labelled. They are a test set: do not fit a rule to them.
"""

import argparse
import re
import time
from collections import Counter
from pathlib import Path

from texts import gold_sentences
from zhtag import Tagger
from zhtag.cli.options import add_model, load_tagger
from zhtag.rules import Match

MARK = re.compile(r"\{(\w+):([^}]*)\}")
SCHEMAS: list[tuple[str, ...]] = [("ner",), ("values", "ner"), ("pii", "ner"), ("pii", "values", "ner")]


def tickets() -> list[tuple[str, list[Match]]]:
    labelled = []
    for line in Path(__file__).with_name("tickets.txt").read_text("utf-8").splitlines():
        spans = []
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\2", line[: mark.start()]))
            spans.append(Match(start, start + len(mark[2]), mark[1]))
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
    print(f"\nOf {replaced} replacements, {needless} touch no labelled span.")


def cost(tagger: Tagger, count: int) -> None:
    """The best of five rounds, in each of which every schema has a turn."""
    sentences = [each.text for each in gold_sentences(None)[:count]]
    best = dict.fromkeys(SCHEMAS, float("inf"))
    for _ in range(5):
        for schema in SCHEMAS:
            start = time.process_time()
            tagger.ner(sentences, schema=schema)
            best[schema] = min(best[schema], time.process_time() - start)
    print("\n| `schema` | CPU time for a character | Over `ner` alone |\n|---|---|---|")
    for schema, seconds in best.items():
        each, more = seconds / sum(map(len, sentences)) * 1e6, seconds / best[SCHEMAS[0]] - 1
        print(f"| `{','.join(schema)}` | {each:.1f} µs | {more:+.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model(parser)
    parser.add_argument(
        "--sentences", type=int, default=1000, help="of the PKU test set, to measure cost on; 0 skips that"
    )
    parser.set_defaults(threads=1)  # A waiting thread would count as CPU time.
    options = parser.parse_args()
    tagger = load_tagger(options)
    recall(tagger)
    if options.sentences:
        cost(tagger, options.sentences)


if __name__ == "__main__":
    main()
