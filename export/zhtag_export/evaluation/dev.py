"""Scoring a run's dev sentences, and saying when they are too few to tell much."""

import logging
import math
from collections.abc import Mapping, Sequence

from zhtag.model.manifest import Head
from zhtag.tagger import Tagger
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.scoring import compare, overall

Dev = Mapping[str, Sequence[Sentence]]  # By task.

_FEWEST_SENTENCES, _FEWEST_SPANS = 100, 200

log = logging.getLogger("zhtag")


def dev_scores(tagger: Tagger, dev: Dev) -> dict[str, float]:
    """Each task's F1."""
    return {task: round(overall(compare(tagger, task, each)).f1, 2) for task, each in dev.items()}


def warn_of_small_dev(dev: Dev, heads: Mapping[str, Head]) -> None:
    for task, head in heads.items():
        sentences = dev.get(task, ())
        spans = sum(len(each.spans(head.kind) or ()) for each in sentences)
        if not spans:
            log.warning("%s has no dev labels, so nothing shows how well it learns; give --dev", task)
        elif len(sentences) < _FEWEST_SENTENCES or spans < _FEWEST_SPANS:
            # The widest 95% interval of a share that is measured on this many spans.
            margin = 100 / math.sqrt(spans)
            noun = "entities" if head.kind == "entities" else "words"
            log.warning(
                f"{task}: {len(sentences)} dev sentences with {spans} {noun} are too few to trust: their F1 "
                f"may be {margin:.0f} points off. Give --dev at least {_FEWEST_SENTENCES} sentences and "
                f"{_FEWEST_SPANS} {noun}, or check the model with zhtag eval"
            )
