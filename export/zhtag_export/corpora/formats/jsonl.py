"""JSON records of text and spans: doccano, Prodigy, CLUENER, CMeEE, CNERTA and Label Studio's JSON-MIN."""

from collections.abc import Iterator, Sequence
from typing import Any

from zhtag_export.corpora.json_records import json_records
from zhtag_export.corpora.nesting import flat_sentences
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.offsets import Mark, Marked, Unit
from zhtag_export.corpora.sentence import LineError, Sentence

_TEXT_FIELDS = ("text", "data", "sentence")
_SPAN_FIELDS = ("entities", "label", "labels", "spans", "entity")
# Prodigy and Label Studio, known by these fields, write no list for a text without spans.
_TOOL_FIELDS = ("answer", "annotation_id")


def _field(record: Any, *names: str) -> Any:
    return record[next((name for name in names if name in record), names[0])]


def object_marks(span: Any) -> Iterator[Mark]:
    """One for each label of a span that is a JSON object."""
    start, end = (_field(span, name, f"{name}_offset", f"{name}_idx") for name in ("start", "end"))
    claimed = span.get("text", span.get("entity"))
    # CMeEE's ends are inclusive, but not in its second version.
    if "end_idx" in span and len(span["entity"]) > end - start:
        end += 1
    labels = _field(span, "label", "labels", "type")
    for label in labels if isinstance(labels, list) else [labels]:
        yield Mark(start, end, label.strip(), None if claimed is None else str(claimed))


def _marks(spans: Any) -> Iterator[Mark]:
    if isinstance(spans, dict):  # CLUENER's ends are inclusive.
        for label, names in spans.items():
            for name, places in names.items():
                yield from (Mark(start, end + 1, label.strip(), name) for start, end in places)
        return
    for span in spans:
        match span:
            case {"answer": "reject" | "ignore"}:
                continue
            case dict():
                yield from object_marks(span)
            case [start, end, str(label)]:
                yield Mark(start, end, label.strip())
            case [start, end, str(claimed), str(label)]:
                yield Mark(start, end, label.strip(), claimed)
            case _:
                raise ValueError(span)


def _marked(record: Any, line: int) -> Marked:
    text = _field(record, *_TEXT_FIELDS)
    text.encode()  # Fails on a lone surrogate, or on what is no string.
    present = [record[field] for field in _SPAN_FIELDS if field in record]
    if not present and not any(field in record for field in _TOOL_FIELDS):
        raise LineError(line, f"expected one of the fields {', '.join(_SPAN_FIELDS)}")
    spans: Any = next((each for each in present if each), [])
    return Marked(line, text, list(_marks(spans)))


def read_jsonl(lines: Sequence[str], note: Note = warn, usual: Unit = "code points") -> Iterator[Sentence]:
    texts = []
    for line, record in json_records(lines):
        try:
            if (answer := record.get("answer")) in ("reject", "ignore"):
                note(line, "Examples left out because they were not accepted", f"its answer is {answer!r}")
            else:
                texts.append(_marked(record, line))
        except (KeyError, TypeError, ValueError, AttributeError):
            raise LineError(line, 'expected {"text": "…", "label": [[start, end, "TYPE"], …]}') from None
    return flat_sentences(texts, usual, note)


def read_doccano(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    """The same shapes, with offsets that a browser counted."""
    return read_jsonl(lines, note, "UTF-16 units")
