"""The sentences that the benchmarks send."""

import random
from pathlib import Path

from zhtag.model.names import default_cache
from zhtag_export.corpora.fetch import catalogue, fetch
from zhtag_export.corpora.overlap import split_sentences
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.corpora.sentence import Sentence

LONGEST = 126  # What fits one window, so that peers that truncate do the same work.

# Text with nothing to cut at, by what it repeats.
AWKWARD = {
    "no punctuation": "我们喜欢北京大学的图书馆",
    "digits": "0123456789",
    "emoji": "🎉👍🏽👨‍👩‍👧",
    "flags": "🇨🇳",
    "combining marks": "\u0301\u0308",
    "dotted Latin": "v7.",
}


def public(name: str) -> list[Sentence]:
    """A public corpus, or a member of one, fetched if need be."""
    fetch(catalogue().get(name) or catalogue()[Path(name).parts[0]], default_cache())
    return read_corpus(default_cache() / name)


def gold_sentences(path: Path | None) -> list[Sentence]:
    """Segmented sentences in a fixed random order: of `path`, or of the PKU test set."""
    whole = read_corpus(path) if path else public("pku_test_gold.utf8")
    sentences = [part for each in whole for part in split_sentences(each) if len(part.text) <= LONGEST]
    random.Random(0).shuffle(sentences)
    return sentences


def own_sentences() -> list[str]:
    """Every pair of a few made-up sentences, for a machine without the corpora."""
    lines = Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines()
    return lines + [one + other for one in lines for other in lines if one != other]


def repeated(unit: str, size: int) -> str:
    return (unit * (size // len(unit) + 1))[:size]
