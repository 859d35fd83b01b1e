"""Punctuating transcripts, or a network would learn their names only in text without marks."""

import random
from collections.abc import Sequence
from dataclasses import replace

from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data.reading import Data


def _joined(clauses: Sequence[Sentence]) -> Sentence:
    text, entities = "", list[Span]()
    for clause in clauses:
        entities += [
            Span(len(text) + start, len(text) + end, label) for start, end, label in clause.entities or ()
        ]
        text += clause.text + "，"
    return Sentence(text[:-1] + "。", clauses[0].line, entities=entities)


def add_punctuated(data: Data, seed: int) -> Data:
    rng = random.Random(seed)
    corpora = []
    for corpus in data.corpora:
        clauses = rng.sample(corpus.sentences, round(corpus.source.punctuated * len(corpus.sentences)))
        added = []
        while clauses:
            count = rng.randint(1, 3)
            added.append(_joined(clauses[-count:]))
            del clauses[-count:]
        corpora.append(replace(corpus, sentences=corpus.sentences + added))
    return replace(data, corpora=corpora)
