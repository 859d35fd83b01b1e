"""Redaction's recall and precision, and what its rules cost.

The public sets have a part to develop on (--dev) and a part to report. The files beside this one are
model-written and model-labelled, and are test sets: do not fit a rule to them.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from texts import gold_sentences, public
from zhtag import Tagger
from zhtag.cli.options import add_model, load_tagger
from zhtag.model.names import default_cache
from zhtag.rules import RECOGNISERS, Match
from zhtag_export.corpora.fetch import catalogue, fetch

MARK = re.compile(r"\{([A-Z_]+):([^}]*)\}")
NUMBERED_PARTS = {"roadno", "subroadno", "houseno", "roomno"}
MEDICAL_TAGS = {"Diseases (HanLP)": "nhd", "Drugs and their brands (HanLP)": "nhm"}


class Labelled(NamedTuple):
    text: str
    spans: list[Match]


def written(name: str) -> list[Labelled]:
    """A file beside this one, whose spans are marked as {PER:王小明}."""
    labelled = []
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
        spans = []
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\2", line[: mark.start()]))
            spans.append(Match(start, start + len(mark[2]), mark[1]))
        labelled.append(Labelled(MARK.sub(r"\2", line), spans))
    return labelled


def people(name: str) -> list[Labelled]:
    labelled = []
    for sentence in public(name):
        spans = [Match(*span[:2], "PER") for span in sentence.spans("entities") or () if span.label == "PER"]
        labelled.append(Labelled(sentence.text, spans))
    return labelled


def addresses(path: Path, dev: bool) -> list[Labelled]:
    """Those with a house or room number, of every second address. Each is a text of its own."""
    labelled = []
    for block in path.read_text("utf-8").strip().split("\n\n")[0 if dev else 1 :: 2]:
        tokens, tags = zip(*(line.rsplit(" ", 1) for line in block.splitlines()), strict=True)
        if NUMBERED_PARTS & {tag[2:] for tag in tags}:
            text = "".join(tokens)  # A number is one token.
            labelled.append(Labelled(text, [Match(0, len(text), "ADDRESS")]))
    return labelled


def in_sentences(alone: Sequence[Labelled]) -> list[Labelled]:
    """With no cue before the address, and more of the sentence after it."""
    frames = (
        ("我昨天去了", "，没找到人。"),
        ("师傅说他已经到", "了，可是我没看见"),
        ("东西放在", "就行"),
        ("我现在人在", "这边，麻烦快点"),
    )
    return [
        Labelled(before + text + after, [span.moved(len(before)) for span in spans])
        for (text, spans), (before, after) in zip(alone, cycle(frames))
    ]


def medical_words(tag: str, dev: bool) -> list[str]:
    names = ("wordlists/hanlp-core.txt", "wordlists/hanlp-supplement.txt")
    lists = [fetch(catalogue()[name], default_cache()).read_text("utf-8") for name in names]
    tags = dict(re.findall(r"^(\S+)\s+(nh[dm])\s", "\n".join(lists), re.MULTILINE))
    return [word for word in sorted(tags)[0 if dev else 1 :: 2] if tags[word] == tag]


def recall(tagger: Tagger, name: str, labelled: Sequence[Labelled], verbose: bool) -> None:
    """Precision counts the replacements with a label that the set marks."""
    labels = {span.label for each in labelled for span in each.spans}
    spans = hidden = replaced = needed = 0
    for (text, gold), result in zip(labelled, tagger.redact([each.text for each in labelled]), strict=True):
        covered = {at for entity in result.entities for at in range(entity.start, entity.end)}
        for span in gold:
            left = [at for at in range(span.start, span.end) if at not in covered and text[at].isalnum()]
            spans, hidden = spans + 1, hidden + (not left)
            if left and verbose:
                print(
                    "left:",
                    "".join(text[at] for at in left),
                    "of",
                    text[max(span.start - 8, 0) : span.end + 8],
                )
        for entity in result.entities:
            is_needed = any(span.start < entity.end and entity.start < span.end for span in gold)
            if entity.label in labels:
                replaced, needed = replaced + 1, needed + is_needed
            if verbose and not is_needed:
                context = text[max(entity.start - 6, 0) : entity.end + 6]
                print("needless:", entity.label, entity.score, entity.text, "in", context)
    print(f"| {name} | {spans:,} | {hidden / spans:.1%} | {needed / replaced:.1%} |")


def harm(tagger: Tagger, name: str, terms: Sequence[str], verbose: bool) -> None:
    frames = ("病历里写着{}，请核对。", "关于{}，医生已经解释过了。", "{}")
    texts = [frames[index % len(frames)].format(term) for index, term in enumerate(terms)]
    touched = [term for term, result in zip(terms, tagger.redact(texts), strict=True) if result.entities]
    if verbose:
        print("touched:", *touched)
    print(f"| {name} | {len(terms):,} | {len(touched)} | {len(touched) / len(terms):.2%} |")


def labelled_sets(options: argparse.Namespace) -> Iterator[tuple[str, list[Labelled]]]:
    split = "dev" if options.dev else "test"
    yield "Names in Weibo posts (CMNER)", people(f"modern/cmner-{split}.txt")
    if options.addresses:
        typed = addresses(options.addresses, options.dev)
        yield "Typed addresses", typed
        yield "The same in mid-sentence", in_sentences(typed)
    if not options.dev:
        yield "Names in news (AISHELL-NER)", people("modern/aishell-test.txt")
        yield "Names in conversations", written("conversations.txt")
        yield "Support tickets", written("tickets.txt")
        yield "Forms, logs and records", written("records.txt")


def cost(tagger: Tagger, kind: str, sentences: list[str]) -> None:
    """The best of five rounds, in each of which every call has a turn."""
    calls: dict[str, Callable[[], object]] = {
        "`ner`": lambda: tagger.ner(sentences),
        "The rules of `pii`": lambda: RECOGNISERS["pii"].find("\n".join(sentences)),
        "The rules of `values`": lambda: RECOGNISERS["values"].find("\n".join(sentences)),
        "`redact`": lambda: tagger.redact(sentences),
    }
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(5):
        for name, call in calls.items():
            start = time.process_time()
            call()
            best[name] = min(best[name], time.process_time() - start)
    print(f"\n| Call, on {kind} | CPU time for a character | Share of `ner` |\n|---|---|---|")
    for name, seconds in best.items():
        each, share = seconds / sum(map(len, sentences)) * 1e6, seconds / best["`ner`"]
        print(f"| {name} | {each:.2f} µs | {share:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model(parser)
    parser.add_argument(
        "--addresses",
        type=Path,
        metavar="FILE",
        help="data/dev.txt of leodotnet/neural-chinese-address-parsing",
    )
    parser.add_argument("--dev", action="store_true", help="measure on the parts that are for development")
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    parser.add_argument(
        "--sentences", type=int, default=1000, help="of the PKU test set, to measure cost on; 0 skips that"
    )
    parser.set_defaults(threads=1)  # A waiting thread would count as CPU time.
    options = parser.parse_args()
    tagger = load_tagger(options)
    print("| Set | Spans | Recall | Precision |\n|---|---|---|---|")
    for name, labelled in labelled_sets(options):
        recall(tagger, name, labelled, options.verbose)
    print("\n| Medical terms | Terms | Touched | Share |\n|---|---|---|---|")
    for name, tag in MEDICAL_TAGS.items():
        harm(tagger, name, medical_words(tag, options.dev), options.verbose)
    if not options.dev:
        terms = Path(__file__).with_name("medical_terms.txt").read_text("utf-8").split()
        harm(tagger, "Chosen to look like names", terms, options.verbose)
    if options.sentences:
        cost(tagger, "news", [each.text for each in gold_sentences(None)[: options.sentences]])
        cost(tagger, "tickets", [each.text for each in written("tickets.txt")] * 5)


if __name__ == "__main__":
    main()
