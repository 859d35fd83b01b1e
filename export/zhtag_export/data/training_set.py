"""From prepared corpora to the samples of a run, and the stream that mixes them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from zhtag.model.manifest import Head
from zhtag.text.arrays import Bools, Ids
from zhtag.text.document import BLANK
from zhtag.text.windows import SPECIAL_TOKENS
from zhtag_export.data.augment import Augmenter
from zhtag_export.data.partial import ambiguous_labels, label_sets
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.data.samples import IGNORED, TOKEN, make_samples
from zhtag_export.data.stream import Stream
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.recipes.plan import Plan

_FEWEST_STEPS = 120  # A small file is repeated until it has had about this many.

log = logging.getLogger("zhtag")


@dataclass(frozen=True)
class TrainingSet:
    heads: Mapping[str, Head]  # Those that the samples label, in the order of their rows.
    allowed: Mapping[str, Bools]  # For a partly labelled head: [label in a sample, label that is then right]
    samples: list[list[Ids]]  # Of each corpus.
    stream: Stream

    @property
    def fine_tuning_epochs(self) -> float:
        enough = _FEWEST_STEPS / self.stream.steps_per_epoch
        return min(max(enough, 2), 30)


def _with_numbers(samples: list[list[Ids]], corpora: Sequence[Corpus]) -> list[list[Ids]]:
    numbered: list[list[Ids]] = [[] for _ in corpora]
    count = 0
    for corpus, before, after in zip(corpora, samples, numbered, strict=True):
        for sample in before:
            numbers = np.full(sample.shape[1], IGNORED, np.int32)
            if not corpus.source.tasks:
                numbers[:] = range(count, count + len(numbers))
                numbers[sample[TOKEN] == BLANK] = IGNORED
                count += len(numbers)
            after.append(np.vstack([sample, numbers]))
    return numbered


def make_training_set(
    plan: Plan,
    data: Data,
    model: Checkpoint,
    heads: Mapping[str, Head],
    batch_tokens: int,
    *,
    numbered: bool = False,
) -> TrainingSet:
    """The samples have `model`'s tokens, and labels for `heads`.

    If they are `numbered`, a last row counts through the tokens of all the unlabelled ones.
    """
    allowed, outside_labels = label_sets([corpus.source for corpus in data.corpora], heads)
    samples = []
    for corpus, outside in zip(data.corpora, outside_labels, strict=True):
        source = corpus.source
        ambiguous = ambiguous_labels(source, heads, allowed)
        made = make_samples(corpus.sentences, source.tasks, heads, model, source.relabel, outside, ambiguous)
        log.info("%s: %d samples, with %s", source.file, len(made), ", ".join(source.tasks) or "no labels")
        samples.append(made)
    if numbered:
        samples = _with_numbers(samples, data.corpora)
    total = sum(map(len, samples))
    shares = [
        corpus.source.share or len(made) / total for corpus, made in zip(data.corpora, samples, strict=True)
    ]
    augment = Augmenter(plan.augment, model.character_ids, model.window - SPECIAL_TOKENS)
    stream = Stream(samples, shares, augment, batch_tokens, model.window, plan.seed, plan.row_tokens)
    return TrainingSet(heads, allowed, samples, stream)
