"""What `segment`, `ner`, `analyze` and `redact` share: files in, results out, in constant memory."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from zhtag.cli.chunks import chunks
from zhtag.cli.formats.columns import added_columns
from zhtag.cli.formats.csv_table import CsvTable
from zhtag.cli.formats.json_table import JsonTable
from zhtag.cli.formats.lines import read_rows, warn_of_tables, write_lines
from zhtag.cli.formats.rows import Batches, Row
from zhtag.cli.options import add_encoding, add_model, add_threads
from zhtag.cli.sources import STDIN, Source, find_sources
from zhtag.errors import InputError
from zhtag.tagger import Tagger
from zhtag.tasks.task import Task

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".log", ".utf8")
TABLE_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="also .gz or a folder; default, or -: standard input",
    )
    parser.add_argument("--column", metavar="NAME", help="tag this field of a table, and keep the others")
    parser.add_argument(
        "--input-format", choices=["text", "csv", "tsv", "jsonl"], help="default: by the suffix"
    )
    add_encoding(parser)
    add_model(parser)
    add_threads(parser)


@dataclass
class Reading:
    sources: Sequence[Source]
    encoding: str
    read: Callable[[Source, Iterator[str]], Iterator[Row]] = read_rows
    newline: str = "\n"  # As for `open`. In plain text only a line feed ends a line, as for wc and paste.
    doubtful: bool = False  # Nothing says that these are plain text.

    def rows(self, count: Callable[[int], object]) -> Iterator[Row]:
        rows = (
            row
            for source in self.sources
            for row in self.read(source, source.lines(self.encoding, self.newline, count))
        )
        return warn_of_tables(rows, set(TABLE_SUFFIXES)) if self.doubtful else rows


def _batch_characters(tagger: Tagger, task: Task[Any]) -> int:
    """A task that needs no session must not open one."""
    return 16 * tagger.session.batch_tokens if tagger.prepare([], task).heads else 65_536


def tagged(reading: Reading, tagger: Tagger, task: Task[Any]) -> Batches:
    """Progress is in bytes where their total is known, and else in lines."""
    paths = [source.path for source in reading.sources]
    sized = all(path != STDIN and path.is_file() for path in paths)
    total = sum(path.stat().st_size for path in paths) if sized else None
    # A bar among the results would garble both.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    with tqdm(total=total, unit="B" if total else " lines", unit_scale=bool(total), disable=hidden) as bar:
        rows = reading.rows(bar.update if total else lambda _: None)
        for batch in chunks(rows, _batch_characters(tagger, task), Row.length):
            yield list(zip(batch, tagger.run([row.text or "" for row in batch], task), strict=True))
            bar.update(0 if total else len(batch))


def _table_kind(sources: Sequence[Source]) -> str:
    if unknown := [source for source in sources if source.suffix not in TABLE_SUFFIXES]:
        raise InputError(
            f"{unknown[0]} is not named .csv, .tsv or .jsonl; say which it is with --input-format"
        )
    kinds = {TABLE_SUFFIXES[source.suffix]: source for source in sources}
    if len(kinds) > 1:
        raise InputError(f"{' and '.join(map(str, kinds.values()))} are different kinds of table; choose one")
    return next(iter(kinds))


def open_input(
    options: argparse.Namespace, added: list[str], as_json: bool = False
) -> tuple[Reading, CsvTable | JsonTable | None]:
    """With --column, also the table, which will get the `added` columns."""
    kind = options.input_format
    if options.column is None:
        if kind not in (None, "text"):
            raise InputError(f"--input-format {kind} needs --column, the name of the field to tag")
        return Reading(find_sources(options.files, TEXT_SUFFIXES), options.encoding, doubtful=not kind), None
    if kind == "text":
        raise InputError("--column is for tables, and --input-format text has none")
    # A folder's .json files are seldom JSON Lines.
    suffixes = [
        suffix for suffix, name in TABLE_SUFFIXES.items() if kind in (None, name) and suffix != ".json"
    ]
    sources = find_sources(options.files, suffixes)
    kind = kind or _table_kind(sources)
    table = (
        JsonTable(options.column, added, as_json)
        if kind == "jsonl"
        else CsvTable(options.column, added, as_json, "\t" if kind == "tsv" else ",")
    )
    return Reading(sources, options.encoding, table.read, newline=""), table


def tag_files(options: argparse.Namespace, tagger: Tagger, task: Task[Any], json_lines: bool) -> None:
    """`json_lines` says how lines of plain text are answered."""
    # This also makes a wrong option fail now, not when the first line comes.
    added = list(added_columns(tagger.run([""], task)[0], options.json))
    reading, table = open_input(options, added, options.json)
    if table:
        table.write(tagged(reading, tagger, task))
    else:
        write_lines(tagged(reading, tagger, task), json_lines)
