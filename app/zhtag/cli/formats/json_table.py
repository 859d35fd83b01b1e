"""JSON Lines. A row is repeated as it was written, so that no number loses a digit."""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.text.files import MAX_LINE

_KINDS = {bool: "true or false", int: "a number", float: "a number", list: "an array", dict: "an object"}
_BETWEEN_TOKENS = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()

log = logging.getLogger("zhtag")

Places = dict[str, slice]  # Where a line has the values of some of its fields.


def read_object(line: str, place: str) -> dict[str, Any]:
    expected = f"{place}: expected one JSON object on each line"
    if not line.startswith("{"):
        raise FileError(f"{expected}, not an array or other text")
    try:
        record: dict[str, Any] = json.loads(line)
    except json.JSONDecodeError as error:
        raise FileError(f"{expected}: {error.msg}") from None
    except (ValueError, RecursionError):
        raise FileError(f"{expected}, with less nesting and shorter numbers") from None
    return record


def text_in(record: dict[str, Any], column: str, place: str) -> str | None:
    text = record.get(column)
    if text is None:
        return None
    if not isinstance(text, str):
        raise FileError(f"{place}: {column!r} holds {_KINDS[type(text)]}, not text")
    if len(text) > MAX_LINE:
        raise FileError(f"{place}: {column!r} holds over {MAX_LINE:,} characters")
    try:
        text.encode()
    except UnicodeError:
        raise FileError(f"{place}: {column!r} holds a lone surrogate, which is half a character") from None
    return text


def with_fields(line: str, added: dict[str, Any]) -> bytes:
    """The object that `line` writes, with more fields at its end."""
    if not added:
        return line.encode()
    start = line.removesuffix("}")
    comma = "" if start.rstrip() == "{" else ","
    return (start + comma).encode() + orjson.dumps(added).removeprefix(b"{")


class JsonTable:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns

    def read(self, source: Source, lines: Iterator[str]) -> Iterator[Row]:
        is_first, lacking = True, 0
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line:
                continue
            place = f"{source}:{number}"
            record = read_object(line, place)
            missing = [column for column in self._columns.named if column not in record]
            if missing and is_first:
                raise FileError(f"{place}: no field {missing[0]!r} (--column); the first row must have it")
            is_first = False
            lacking += bool(missing)
            self._columns.check_no_clash(record, place)
            places = self._places(line, place) if self._columns.in_place else {}
            for column, at in places.items():
                if type(record[column]) in (int, float):  # A phone number may be stored as one.
                    record[column] = line[at]
            texts = [text_in(record, column, place) for column in self._columns.named]
            yield Row(source, number, texts, record, (line, places), size=len(line))
        if lacking:
            log.warning("%s: rows that lack a field of --column: %d", source, lacking)

    def _places(self, line: str, place: str) -> Places:
        places: Places = {}
        for name, at in _members(line):
            if name in places:  # Only one of its values would be replaced.
                raise FileError(f"{place}: two fields are named {name!r}")
            if name in self._columns.named:
                places[name] = at
        return places

    def write(self, batches: Batches) -> None:
        for batch in batches:
            emit(self.line(row, results) + b"\n" for row, results in batch)

    def line(self, row: Row, results: Sequence[Any]) -> bytes:
        line, places = row.written
        by_column = dict(zip(self._columns.named, results, strict=True))
        for column, at in reversed(places.items()):  # From the end, so that the earlier places hold.
            if row.fields[column] not in (None, by_column[column].text):
                line = line[: at.start] + orjson.dumps(by_column[column].text).decode() + line[at.stop :]
        values = self._columns.added_values(row.texts, results)
        return with_fields(line, dict(zip(self._columns.added, values, strict=True)))


def _members(line: str) -> Iterator[tuple[str, slice]]:
    """Each field's name and the place of its value, in a line that is known to be one JSON object."""
    at = _next_token(line, len("{"))
    while line[at] != "}":
        name, at = _DECODER.raw_decode(line, at)
        start = _next_token(line, at)
        _, end = _DECODER.raw_decode(line, start)
        yield name, slice(start, end)
        at = _next_token(line, end)


def _next_token(line: str, at: int) -> int:
    gap = _BETWEEN_TOKENS.match(line, at)
    assert gap
    return gap.end()
