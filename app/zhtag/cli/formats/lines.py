"""Plain text: one line out for each line in."""

import logging
import re
from collections.abc import Iterator

import orjson

from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.tasks.results import Redaction, Result, Segmentation, json_fields

_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')

log = logging.getLogger("zhtag")


def read_rows(source: Source, lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        text = line.removesuffix("\n").removesuffix("\r")
        yield Row(source, number, text, {"text": text})


def warn_of_tables(rows: Iterator[Row], table_suffixes: set[str]) -> Iterator[Row]:
    """Passes the rows on, and says once if a table is about to be tagged as raw text."""
    for row in rows:
        yield row
        if row.line == 1 and (row.source.suffix in table_suffixes or _JSON_OBJECT.match(row.text or "")):
            log.warning(
                "%s looks like a table or JSON Lines, and is tagged as raw text. Name the field to tag "
                "with --column, or confirm with --input-format text",
                row.source,
            )
            break
    yield from rows


def _plain(result: Result) -> bytes:
    if isinstance(result, Redaction):
        return result.text.encode()
    assert isinstance(result, Segmentation)
    words = result.terms or result.words
    return " ".join(
        words if result.pos is None else map("/".join, zip(words, result.pos, strict=True))
    ).encode()


def _json(result: Result) -> bytes:
    return orjson.dumps(json_fields(result))


def write_lines(batches: Batches, as_json: bool) -> None:
    render = _json if as_json else _plain
    for batch in batches:
        emit(render(result) + b"\n" for _, result in batch)
