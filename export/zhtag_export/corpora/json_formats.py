"""JSON Lines with spans: doccano's two shapes, CLUENER's, and zhtag's own entities."""

import json
import logging
from collections.abc import Iterator, Sequence
from typing import Any

from zhtag_export.corpora.sentence import LineError, Sentence, Span, trimmed

_SPAN_FIELDS = ("entities", "label", "labels", "spans", "entity")

log = logging.getLogger("zhtag")


def _spans(labels: Any) -> Iterator[tuple[Any, Any, Any, str | None]]:
    """Start, end, label, and the text that the span claims to hold."""
    if isinstance(labels, dict):  # CLUENER's ends are inclusive.
        for label, names in labels.items():
            for name, places in names.items():
                yield from ((start, end + 1, label, name) for start, end in places)
        return
    for span in labels:
        if isinstance(span, dict):
            suffix = "_offset" if "start_offset" in span else ""
            yield span[f"start{suffix}"], span[f"end{suffix}"], span["label"], span.get("text")
        elif len(span) == 4:  # CNERTA.
            start, end, claimed, label = span
            yield start, end, label, claimed
        else:
            start, end, label = span
            yield start, end, label, None


def _sentence(record: Any, number: int, nested: list[str]) -> Sentence:
    text = record[next((field for field in ("text", "data", "sentence") if field in record), "text")]
    text.encode()  # Fails on a lone surrogate, or on what is no string.
    present = [record[field] for field in _SPAN_FIELDS if field in record]
    if not present:
        raise LineError(number, f"expected one of the fields {', '.join(_SPAN_FIELDS)}")
    spans = set()
    for start, end, label, claimed in _spans(next(filter(None, present), [])):
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise LineError(
                number, f"the span {start!r} to {end!r} is outside the text's {len(text)} characters"
            )
        if claimed is not None and text[start:end] != claimed:
            raise LineError(number, f"the span {start} to {end} holds {text[start:end]!r}, not {claimed!r}")
        if not label.strip():
            raise LineError(number, f"the span {start} to {end} has an empty label")
        spans.add(Span(start, end, label.strip()))
    entities: list[Span] = []
    for span in sorted(trimmed(text, list(spans)), key=lambda span: (span.start, -span.end, span.label)):
        if not entities or span.start >= entities[-1].end:
            entities.append(span)
            continue
        outer, inner = (repr(text[start:end]) for start, end, _ in (entities[-1], span))
        if span.end > entities[-1].end or span[:2] == entities[-1][:2]:
            raise LineError(number, f"{outer} and {inner} overlap; a head gives each character one label")
        nested.append(f"line {number}: leaving out {inner}, which lies inside {outer}")
    return Sentence(text, number, entities=entities)


def read_jsonl(lines: Sequence[str]) -> Iterator[Sentence]:
    nested: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield _sentence(json.loads(line), number, nested)
        except json.JSONDecodeError as error:
            raise LineError(number, f"expected one JSON object on each line: {error.msg}") from None
        except (KeyError, TypeError, ValueError, AttributeError):
            raise LineError(number, 'expected {"text": "…", "label": [[start, end, "TYPE"], …]}') from None
    if nested:
        log.warning("%d nested entities; the first is on %s", len(nested), nested[0])
