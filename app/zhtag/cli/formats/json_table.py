"""JSON Lines. A row is repeated as it was written, so that no number loses a digit."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import orjson

from zhtag.cli.formats.columns import added_columns, check_no_clash
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError

log = logging.getLogger("zhtag")


def text_in(record: dict[str, Any], column: str, place: str) -> str | None:
    text = record.get(column)
    if not isinstance(text, str | None):
        raise FileError(f"{place}: {column!r} holds {json.dumps(text)[:40]}, not text")
    try:
        (text or "").encode()
    except UnicodeError:
        raise FileError(f"{place}: {column!r} holds a lone surrogate, which is half a character") from None
    return text


def _record(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise FileError(
            f"{place}: expected one JSON object on each line: {getattr(error, 'msg', error)}"
        ) from None
    if not isinstance(record, dict):
        raise FileError(f"{place}: expected one JSON object on each line, not an array or a lone value")
    return record


@dataclass
class JsonTable:
    column: str
    added: list[str]
    as_json: bool

    def read(self, source: Source, lines: Iterator[str]) -> Iterator[Row]:
        lacking, found = 0, False
        for number, line in enumerate(lines, 1):
            if not (line := line.strip()):
                continue
            place = f"{source}:{number}"
            record = _record(line, place)
            if not (found := found or self.column in record):
                raise FileError(f"{place}: no field {self.column!r} (--column); it has {list(record)[:30]}")
            check_no_clash(record, self.added, place)
            lacking += self.column not in record
            kept = line[:-1] + "," * bool(record)
            yield Row(source, number, text_in(record, self.column, place), record, kept)
        if lacking:
            log.warning("%s: rows without %r, whose results are null: %d", source, self.column, lacking)

    def write(self, batches: Batches) -> None:
        nulls = dict.fromkeys(self.added)
        for batch in batches:
            emit(
                row.kept.encode()
                + orjson.dumps(nulls if row.text is None else added_columns(result, self.as_json))[1:]
                + b"\n"
                for row, result in batch
            )
