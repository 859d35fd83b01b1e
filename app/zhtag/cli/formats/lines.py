"""Plain text, whose lines are the texts."""

import io
import logging
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

import orjson

from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.tasks.results import json_fields
from zhtag.text.files import MAX_LINE

_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')

log = logging.getLogger("zhtag")

Render = Callable[[Any], str]  # A result as text, without the last line end.


def read_rows(source: Source, lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        text = line.removesuffix("\n").removesuffix("\r")
        yield Row(source, number, [text], {"text": text}, size=len(text))


def read_whole(source: Source, lines: Iterator[str]) -> Iterator[Row]:
    """The file as one text, with its line ends as they are."""
    whole = io.StringIO(newline="")
    for line in lines:
        whole.write(line)
        if whole.tell() > MAX_LINE:
            raise FileError(f"{source}: --whole reads up to {MAX_LINE:,} characters; split the file")
    text = whole.getvalue()
    yield Row(source, 1, [text], {"text": text}, size=len(text))


def warn_of_tables(rows: Iterator[Row], table_suffixes: Collection[str]) -> Iterator[Row]:
    """Passes the rows on, and says once if a table is about to be read as plain text."""
    for row in rows:
        yield row
        if row.line == 1 and (row.source.suffix in table_suffixes or _JSON_OBJECT.match(row.text)):
            log.warning(
                "%s looks like a table or JSON Lines, and is read as plain text. Name the field to read "
                "with --column, or confirm with --input-format text",
                row.source,
            )
            break
    yield from rows


def as_json(result: Any) -> str:
    return orjson.dumps(json_fields(result)).decode()


def write_lines(batches: Batches, render: Render) -> None:
    for batch in batches:
        emit(f"{render(result)}\n".encode() for _, (result,) in batch)
