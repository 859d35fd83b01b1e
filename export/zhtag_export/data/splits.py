"""Setting sentences aside: those of the test sets, the dev set, and a surplus of unlabelled ones."""

import logging
import random

from zhtag.errors import FileError
from zhtag.text.arrays import Ids
from zhtag_export.corpora.overlap import HeldOut
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.data.reading import Data
from zhtag_export.recipes.plan import Plan

log = logging.getLogger("zhtag")


def remove_test_sentences(data: Data, plan: Plan, character_ids: Ids) -> None:
    if not plan.exclude:
        return
    texts = (sentence.text for path in plan.exclude for sentence in read_corpus(path, encoding=plan.encoding))
    held_out = HeldOut(texts, character_ids)
    for corpus in data.corpora:
        before = len(corpus.sentences)
        corpus.sentences = [each for each in corpus.sentences if not held_out.overlaps(each.text)]
        log.info(
            "%s: removed %d test sentences of %d", corpus.source.file, before - len(corpus.sentences), before
        )
        if not corpus.sentences:
            raise FileError(f"{corpus.source.file} holds only test sentences")


def split_dev(data: Data, plan: Plan) -> None:
    """Holds out a tenth of each file whose tasks have no dev file.

    The split ignores the seed, so that runs compare and a student's dev set is its teacher's.
    """
    given = set(data.dev)
    held: set[str] = set()
    for corpus in data.corpora:
        if tasks := [
            task
            for task in corpus.source.tasks
            if task not in {*given, *corpus.source.unmarked, *corpus.source.ambiguous}
        ]:
            texts = list(dict.fromkeys(each.text for each in corpus.sentences))
            random.Random(0).shuffle(texts)
            chosen = set(texts[: min(len(texts) // 10, plan.dev_size)])
            held |= chosen
            for task in tasks if chosen else ():
                data.dev.setdefault(task, []).extend(
                    each for each in corpus.labelled(task) if each.text in chosen
                )
    for corpus in data.corpora:
        corpus.sentences = [each for each in corpus.sentences if each.text not in held]


def limit_unlabelled(data: Data, seed: int) -> None:
    """A large file to rehearse on would crowd the labelled sentences out of every batch."""
    labelled = sum(len(corpus.sentences) for corpus in data.corpora if corpus.source.tasks)
    for corpus in data.corpora:
        if not corpus.source.tasks and len(corpus.sentences) > labelled:
            corpus.sentences = random.Random(seed).sample(corpus.sentences, labelled)
