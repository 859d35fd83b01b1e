"""From the offsets that an annotation tool wrote to places in the text. Tools count in different units."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from zhtag_export.corpora.notes import Note
from zhtag_export.corpora.sentence import LineError, Span

Unit = Literal["code points", "UTF-16 units"]

_UNITS: tuple[Unit, ...] = ("code points", "UTF-16 units")
_UNEVEN = re.compile("[\U00010000-\U0010ffff]|\r\n")
_BLANK = re.compile(r"\s|\\n")  # Label Studio quotes a line break as a backslash and an n.


class Mark(NamedTuple):
    """A span as the file gives it, with the text that it claims to hold."""

    start: int
    end: int
    label: str
    claimed: str | None = None
    line: int = 0  # If it is not its text's.


class Marked(NamedTuple):
    line: int
    text: str
    marks: list[Mark]


def located(texts: Sequence[Marked], usual: Unit, note: Note) -> Iterator[list[Span]]:
    """Each text's spans, in the unit that fits them. If both do, in the one that the other texts prove."""
    readings = [_readings(each) for each in texts]
    proved = {unit for each in readings if len(each) == 1 for unit in each}
    unit = next(iter(proved)) if len(proved) == 1 else usual
    for (line, text, _), each in zip(texts, readings, strict=True):
        spans = each[unit] if unit in each else next(iter(each.values()))
        others = [found for found in each.values() if found != spans]
        if len(proved) != 1 and others:
            ours, theirs = next((a, b) for a, b in zip(spans, others[0], strict=True) if a != b)
            note(
                line,
                f"Texts with an emoji or rare character whose offsets fit two ways, read as {unit}",
                f"{text[ours.start : ours.end]!r}, not {text[theirs.start : theirs.end]!r}; "
                "--format jsonl counts code points, and --format doccano UTF-16 units",
            )
        yield spans


def _readings(marked: Marked) -> dict[Unit, list[Span]]:
    if not _UNEVEN.search(marked.text):
        return dict.fromkeys(_UNITS, _spans(marked, range(len(marked.text) + 1)))
    readings: dict[Unit, list[Span]] = {}
    errors = []
    for unit in _UNITS:
        # A browser shows CR LF as one character, and some tools count what it shows.
        for joined_breaks in (False, True):
            try:
                readings[unit] = _spans(marked, _places(marked.text, unit, joined_breaks))
                break
            except LineError as error:
                errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _places(text: str, unit: Unit, joined_breaks: bool) -> list[int | None]:
    """For each offset, its place in the text; None in the middle of a character."""
    places: list[int | None] = []
    for place, character in enumerate(text):
        if not (joined_breaks and place and text.startswith("\r\n", place - 1)):
            places.append(place)
        if unit == "UTF-16 units" and character > "\uffff":
            places.append(None)
    return [*places, len(text)]


def _spans(marked: Marked, places: Sequence[int | None]) -> list[Span]:
    spans = []
    for start, end, label, claimed, line in marked.marks:
        line = line or marked.line
        if not all(type(offset) in (int, float) and offset % 1 == 0 for offset in (start, end)):
            raise LineError(line, f"the offsets {start!r} and {end!r} are not both whole numbers")
        inside = 0 <= start < end < len(places)
        if not inside or (first := places[int(start)]) is None or (last := places[int(end)]) is None:
            raise LineError(
                line, f"the span {start!r} to {end!r} is outside the text's {len(marked.text)} characters"
            )
        held = marked.text[first:last]
        if claimed is not None and _BLANK.sub("", held) != _BLANK.sub("", claimed):
            raise LineError(line, f"the span {start} to {end} holds {held[:40]!r}, not {claimed[:40]!r}")
        if not label:
            raise LineError(line, f"the span {start} to {end} has an empty label")
        spans.append(Span(first, last, label))
    return spans
