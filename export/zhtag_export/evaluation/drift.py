"""How far fine-tuning moved the heads that it did not teach."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from zhtag.tagger import Tagger
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.scoring import Comparison, compare, overall

Drift = dict[str, dict[str, float]]  # [head][kind of text]

_EVERYDAY = Path(__file__).with_name("everyday.txt")
_MOST_OWN_SENTENCES = 100
_FAR = 90  # Below this agreement, a head has changed enough to need a check.

log = logging.getLogger("zhtag")


def _on_shared_words(comparison: Comparison) -> Comparison:
    old, new = comparison.gold, comparison.predicted
    shared = {(start, end) for start, end, _ in old} & {(start, end) for start, end, _ in new}
    old, new = (frozenset(span for span in each if (span.start, span.end) in shared) for each in (old, new))
    return Comparison(comparison.sentence, old, new)


def agreement(before: Tagger, after: Tagger, head: str, sentences: Sequence[Sentence]) -> float:
    """The F1 of one model's answers, when the other's are taken as right."""
    pairs = zip(compare(before, head, sentences), compare(after, head, sentences), strict=True)
    comparisons = [Comparison(old.sentence, old.predicted, new.predicted) for old, new in pairs]
    if before.manifest.heads[head].kind == "classes":  # A new way to cut words is no fault of this head.
        comparisons = list(map(_on_shared_words, comparisons))
    return round(overall(comparisons).f1, 2)


def measure_drift(before: Tagger, after: Tagger, heads: Iterable[str], own_texts: Iterable[str]) -> Drift:
    """Each head's agreement on everyday sentences, and on the user's own if any were not trained on.

    Rehearsal holds a head on text like the user's, so the everyday sentences show what that leaves out.
    """
    lines = _EVERYDAY.read_text("utf-8").splitlines()
    texts = {
        "everyday": [line for line in lines if not line.startswith("#")],
        "dev": list(dict.fromkeys(own_texts))[:_MOST_OWN_SENTENCES],
    }
    samples = {name: [Sentence(text, 0) for text in each] for name, each in texts.items() if each}
    return {
        head: {name: agreement(before, after, head, each) for name, each in samples.items()} for head in heads
    }


def report_drift(drift: Drift) -> None:
    for head, agreements in drift.items():
        figures = " and ".join(f"{score:.1f} on {name} sentences" for name, score in agreements.items())
        log.info("%s was not taught, and agrees with the base at F1 %s", head, figures)
    if moved := [head for head, agreements in drift.items() if min(agreements.values()) < _FAR]:
        log.warning(
            "training moved %s far from the base. If you use them, check them with zhtag eval; "
            "general text as --text, or fewer --steps, holds them closer",
            ", ".join(moved),
        )
