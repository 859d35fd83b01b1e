"""More text for a teacher to label: known sentences with other words of the same part of speech."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from zhtag.rules.dictionary import Entry
from zhtag.rules.dictionary_files import read_entries
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.recipes.plan import Plan, Source

_CHANCE = 0.25
_OPEN_CLASSES = ("n", "v", "a", "i", "j", "l", "NOUN", "PROPN", "VERB", "ADJ")
_COPIES = 4


def swapped(sentences: Sequence[Sentence], entries: Iterable[Entry], seed: int) -> list[Sentence]:
    tagged = [[(each.text[a:b], pos) for a, b, pos in each.classes] for each in sentences if each.classes]
    known = {pair for words in tagged for pair in words} | {
        (entry.text, entry.pos or "") for entry in entries
    }
    choices = defaultdict(list)
    for word, pos in sorted(known):
        if len(word) > 1 and pos.startswith(_OPEN_CLASSES):
            choices[pos].append(word)
    rng = random.Random(seed)

    def swap(word: str, pos: str) -> str:
        return (
            rng.choice(choices[pos]) if len(word) > 1 and pos in choices and rng.random() < _CHANCE else word
        )

    return [Sentence("".join(swap(*pair) for pair in words), 0) for words in tagged for _ in range(_COPIES)]


def add_swapped_words(data: Data, plan: Plan) -> Data:
    settings = plan.distill
    if settings is None or not settings.swapped_share:
        return data
    entries = read_entries(settings.words, plan.encoding) if settings.words else ()
    sentences = swapped([each for corpus in data.corpora for each in corpus.sentences], entries, plan.seed)
    if not sentences:
        return data
    source = Source(file=Path("swapped words"), share=settings.swapped_share)
    return replace(data, corpora=[*data.corpora, Corpus(source, sentences)])
