"""Every step between reading the files and making samples, in the one order that keeps scores honest."""

from typing import Literal

from zhtag.text.arrays import Ids
from zhtag_export.data.mentions import add_swapped_names
from zhtag_export.data.reading import Data
from zhtag_export.data.richest import keep_richest
from zhtag_export.data.splits import limit_unlabelled, remove_test_sentences, split_dev
from zhtag_export.data.swaps import add_swapped_words
from zhtag_export.data.transcripts import add_punctuated
from zhtag_export.recipes.plan import Plan

Unlabelled = Literal["all", "limited", "none"]  # How much of that text goes into batches.


def prepare(data: Data, plan: Plan, character_ids: Ids, unlabelled: Unlabelled) -> list[str]:
    """Returns all the real text that may be learned from, before any is thinned or made up."""
    remove_test_sentences(data, plan, character_ids)
    split_dev(data, plan)
    texts = [sentence.text for corpus in data.corpora for sentence in corpus.sentences]
    keep_richest(data)
    if unlabelled == "limited":
        limit_unlabelled(data, plan.seed)
    elif unlabelled == "none":
        data.corpora = [corpus for corpus in data.corpora if corpus.source.tasks]
    add_swapped_names(data, plan)
    add_punctuated(data, plan.seed)
    add_swapped_words(data, plan)
    return texts
