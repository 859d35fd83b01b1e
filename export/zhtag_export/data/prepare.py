"""Every step between reading the files and making samples, in the one order that keeps scores honest."""

from zhtag.text.arrays import Ids
from zhtag_export.data.mentions import add_swapped_names
from zhtag_export.data.reading import Data
from zhtag_export.data.richest import keep_richest
from zhtag_export.data.splits import limit_unlabelled, remove_test_sentences, split_dev
from zhtag_export.data.swaps import add_swapped_words
from zhtag_export.data.transcripts import add_punctuated
from zhtag_export.recipes.plan import Plan


def set_aside(data: Data, plan: Plan, character_ids: Ids) -> Data:
    """Leaves in the corpora only the real text that may be learned from."""
    return split_dev(remove_test_sentences(data, plan, character_ids), plan)


def mix(data: Data, plan: Plan) -> Data:
    """Thins the corpora and adds made-up sentences. It comes after `set_aside`, so no dev name leaks."""
    data = keep_richest(data)
    if not plan.distill:  # A student learns from all of the text.
        data = limit_unlabelled(data, plan.seed)
    data = add_swapped_names(data, plan)
    data = add_punctuated(data, plan.seed)
    return add_swapped_words(data, plan)


def prepare(data: Data, plan: Plan, character_ids: Ids) -> Data:
    return mix(set_aside(data, plan, character_ids), plan)
