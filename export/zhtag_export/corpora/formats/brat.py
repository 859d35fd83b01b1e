"""brat's standoff format: a .ann file marks spans in the .txt file beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from zhtag.errors import FileError
from zhtag.text.brat_types import label_of
from zhtag_export.corpora.lines import filled
from zhtag_export.corpora.nesting import outermost
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.offsets import Mark, Marked, located
from zhtag_export.corpora.sentence import LineError, Sentence, Span, trimmed

BRAT_ROW = re.compile(r"T\d+\S*\s+(\S+)\s+(\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_OTHER_ROW = re.compile(r"([REAMN]\d+\S*|#\w*|\*)\s")  # Relations, events, attributes, links and comments.


def annotation_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path.with_suffix(".ann") if path.suffix == ".txt" else path]
    if found := sorted(file for file in path.rglob("*.ann") if not file.name.startswith(".")):
        return found
    raise FileError(f"{path} is a folder without brat's .ann files; name a labelled file")


def read_brat(lines: Sequence[str], note: Note = warn, *, text: str) -> Iterator[Sentence]:
    """A sentence for each line of the text."""
    marks = []
    for number, line in filled(lines):
        if match := BRAT_ROW.fullmatch(line):
            marks += _marks(match, number, note)
        elif not _OTHER_ROW.match(line):
            raise LineError(number, "expected an id such as T1, a tab, `TYPE START END`, a tab and the text")
    if not marks:
        note(1, "Documents without entities, which count as having none", "remove those not yet annotated")
    try:
        (spans,) = located([Marked(1, text, marks)], "code points", note)
    except LineError:
        if not text.startswith("\ufeff"):
            raise
        text = text[1:]  # brat counts a byte-order mark, but an editor may have added this one later.
        (spans,) = located([Marked(1, text, marks)], "code points", note)
    lines_of = {span: mark.line for span, mark in zip(spans, marks, strict=True)}
    entities = outermost(text, spans, lambda span, kind, detail: note(lines_of[span], kind, detail))
    return _by_line(text, entities)


def _marks(match: re.Match[str], line: int, note: Note) -> list[Mark]:
    """A span in several fragments quotes them with a space between each two."""
    fragments = [tuple(map(int, fragment.split())) for fragment in match[2].split(";")]
    quoted = match[3] or ""
    if len(fragments) > 1:
        note(line, "Entities in several fragments, each read as an entity", repr(quoted[:40]))
    marks, at = [], 0
    for start, end in fragments:
        claimed = quoted if len(fragments) == 1 else quoted[at : at + end - start]
        marks.append(Mark(start, end, label_of(match[1]), claimed or None, line))
        at += end - start + 1
    return marks


def _by_line(text: str, entities: list[Span]) -> Iterator[Sentence]:
    ends = [entity.end for entity in entities]
    for number, line in enumerate(re.finditer(r"\ufeff?([^\r\n]*)(?:\r\n?|\n|$)", text), 1):
        first, last = line.span(1)
        spans = [
            Span(max(start, first) - first, min(end, last) - first, label)
            for start, end, label in entities[bisect_right(ends, first) : bisect_right(ends, last) + 1]
            if start < last
        ]
        yield Sentence(line[1], number, entities=trimmed(line[1], spans))
