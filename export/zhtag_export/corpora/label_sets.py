"""Comparing a file's labels with those that a model can give."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from zhtag.errors import InputError
from zhtag.model.manifest import HeadKind
from zhtag_export.corpora.sentence import Sentence

log = logging.getLogger("zhtag")


def _counts(sentences: Sequence[Sentence], kind: HeadKind) -> Counter[str]:
    return Counter(span.label for sentence in sentences for span in sentence.spans(kind) or () if span.label)


def nameable(
    labels: Mapping[str, str], known: Collection[str], sentences: Sequence[Sentence], path: Path
) -> dict[str, str]:
    """A relabelling without the new names that the model lacks, whose entities could only count as missed."""
    kept = {old: new for old, new in labels.items() if new in known}
    if len(kept) < len(labels):
        counts = _counts(sentences, "entities")
        lost = ", ".join(f"{old}={new} ({counts[old]})" for old, new in labels.items() if old not in kept)
        problem = f"the model cannot name {lost}; it has {', '.join(known) or 'no types'}"
        if not kept:
            raise InputError(f"{path}: --relabel leaves nothing to score: {problem}")
        log.warning("%s: --relabel: %s. Those entities are not scored", path, problem)
    if others := [name for name in known if name not in kept.values()]:
        log.warning(
            "%s: --relabel maps nothing to %s, so any that the model finds count as wrong",
            path,
            ", ".join(others),
        )
    return kept


def warn_of_unknown(
    known: Collection[str], sentences: Sequence[Sentence], kind: HeadKind, path: Path
) -> None:
    unknown = Counter(
        {label: count for label, count in _counts(sentences, kind).items() if label not in known}
    )
    if unknown:
        log.warning(
            "%s: spans that count as missed because the model cannot name their types: %d, such as %s%s",
            path,
            unknown.total(),
            ", ".join(f"{label} ({count})" for label, count in unknown.most_common(10)),
            f". --relabel maps types to {', '.join(known)} and drops the rest" if kind == "entities" else "",
        )
