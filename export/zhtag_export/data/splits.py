"""Setting sentences aside: those of the test sets, the dev set, and a surplus of unlabelled ones."""

import logging
import random
from dataclasses import replace

from zhtag.errors import FileError
from zhtag.text.arrays import Ids
from zhtag_export.corpora.overlap import HeldOut
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.recipes.plan import Plan

log = logging.getLogger("zhtag")


def remove_test_sentences(data: Data, plan: Plan, character_ids: Ids) -> Data:
    if not plan.exclude:
        return data
    tests = [read_corpus(path, plan.format_of(path), plan.encoding_of(path)) for path in plan.exclude]
    held_out = HeldOut((sentence.text for test in tests for sentence in test), character_ids)
    corpora = []
    for corpus in data.corpora:
        file, before = corpus.source.file, len(corpus.sentences)
        kept = [each for each in corpus.sentences if not held_out.overlaps(each.text)]
        log.info("%s: removed %d test sentences of %d", file, before - len(kept), before)
        if not kept:
            raise FileError(f"{file} holds only test sentences")
        corpora.append(replace(corpus, sentences=kept))
    return replace(data, corpora=corpora)


def _dev_texts(corpus: Corpus, most: int) -> set[str]:
    """They ignore the seed, so that runs compare and a student's dev set is its teacher's."""
    texts = list(dict.fromkeys(each.text for each in corpus.sentences))
    random.Random(0).shuffle(texts)
    return set(texts[: min(len(texts) // 10, most)])


def split_dev(data: Data, plan: Plan) -> Data:
    """Holds out a tenth of each file whose tasks have no dev file."""
    dev = dict(data.dev)
    held: set[str] = set()
    for corpus in data.corpora:
        source = corpus.source
        tasks = [task for task in source.tasks if task not in data.dev and task not in source.partly_labelled]
        if tasks and (chosen := _dev_texts(corpus, plan.dev_size)):
            held |= chosen
            for task in tasks:
                dev[task] = dev.get(task, []) + [
                    each for each in corpus.labelled(task) if each.text in chosen
                ]
    corpora = [
        replace(corpus, sentences=[each for each in corpus.sentences if each.text not in held])
        for corpus in data.corpora
    ]
    return replace(data, corpora=corpora, dev=dev)


def limit_unlabelled(data: Data, seed: int) -> Data:
    """A large file to rehearse on would crowd the labelled sentences out of every batch."""
    labelled = sum(len(corpus.sentences) for corpus in data.corpora if corpus.source.tasks)

    def limited(corpus: Corpus) -> Corpus:
        if corpus.source.tasks or len(corpus.sentences) <= labelled:
            return corpus
        return replace(corpus, sentences=random.Random(seed).sample(corpus.sentences, labelled))

    return replace(data, corpora=list(map(limited, data.corpora)))
