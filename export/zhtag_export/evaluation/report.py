"""`zhtag eval`: the report, as data and as text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from zhtag.model.manifest import HeadKind
from zhtag_export.corpora.reader import file_lines, read_corpus
from zhtag_export.corpora.sentence import Span
from zhtag_export.evaluation.scoring import (
    Comparison,
    by_label,
    calibration,
    overall,
    sentence_mean,
    unseen_recall,
)


def read_vocabulary(path: Path, kind: HeadKind, encoding: str) -> set[str]:
    """A list with a word on each line, or the training file."""
    lines = [] if path.is_dir() else [line.strip() for line in file_lines(path, encoding)]
    labelled = [line for line in lines if len(line.split()) > 1 or line.startswith(("{", "[{"))]
    if len(labelled) < len(lines) / 10:
        return set(lines)
    sentences = read_corpus(path, encoding=encoding)
    return {each.text[start:end] for each in sentences for start, end, _ in each.spans(kind) or ()}


def _shown(text: str, spans: Iterable[Span], kind: HeadKind) -> str:
    if kind != "entities":
        return " ".join(text[a:b] + (f"/{label}" if label else "") for a, b, label in sorted(spans))
    pieces, reached = [], 0
    for start, end, label in sorted(spans):
        pieces.append(f"{text[reached:start]}[{text[start:end]}/{label}]")
        reached = end
    return "".join(pieces) + text[reached:]


def report(
    comparisons: Sequence[Comparison], kind: HeadKind, vocabulary: Collection[str] | None, worst: int
) -> dict[str, Any]:
    fields: dict[str, Any] = asdict(overall(comparisons))
    fields["labels"] = {label: asdict(score) for label, score in by_label(comparisons).items()}
    fields["sentence_mean"] = asdict(sentence_mean(comparisons))
    if kind == "entities":
        fields["calibration_error"], bands = calibration(comparisons)
        fields["calibration"] = list(map(asdict, bands))
    if vocabulary is not None:
        fields["oov_recall"], fields["oov_rate"] = unseen_recall(comparisons, vocabulary)
    wrong = [each for each in comparisons if each.gold != each.predicted]
    wrong.sort(key=lambda each: -len(each.gold ^ each.predicted))
    fields["worst"] = [
        {
            "line": each.sentence.line,
            "gold": _shown(each.sentence.text, each.gold, kind),
            "predicted": _shown(each.sentence.text, each.predicted, kind),
        }
        for each in wrong[:worst]
    ]
    return fields


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def as_text(fields: dict[str, Any]) -> str:
    rows = [("all spans", fields), *fields["labels"].items(), ("sentence mean", fields["sentence_mean"])]
    lines = [f"{'':16}{'precision':>10}{'recall':>8}{'F1':>8}{'count':>8}"]
    lines += [
        f"{name:16}{row['precision']:10.2f}{row['recall']:8.2f}{row['f1']:8.2f}{row['support']:8}"
        for name, row in rows
    ]
    if fields.get("oov_recall") is not None:
        lines.append(
            f"Out of vocabulary: {fields['oov_rate']:.2f}% of spans, recall {fields['oov_recall']:.2f}"
        )
    if fields.get("calibration"):
        lines.append(f"Calibration error of the scores: {fields['calibration_error']:.2f}")
    for each in fields["worst"]:
        lines += [
            "",
            f"line {each['line']}",
            f"  gold       {each['gold']}",
            f"  predicted  {each['predicted']}",
        ]
    return "\n".join(map(_printable, lines))
