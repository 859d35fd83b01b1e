"""The flags that say what a command reads, and the reader that they choose."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.csv_table import CsvTable
from zhtag.cli.formats.json_table import JsonTable
from zhtag.cli.formats.lines import read_rows, read_whole, warn_of_tables
from zhtag.cli.formats.rows import Row
from zhtag.cli.options import add_encoding
from zhtag.cli.sources import Source, find_sources
from zhtag.errors import FileError, InputError
from zhtag.text.files import SAVE_AS_CSV, SPREADSHEETS

TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".log", ".utf8")
TABLE_KINDS = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}

Table = CsvTable | JsonTable


def add_input_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="also .gz or a folder; default, or -: standard input",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME",
        help="read this field of a table, and keep the others; may be repeated",
    )
    parser.add_argument(
        "--input-format", choices=["text", "csv", "tsv", "jsonl"], help="default: by the suffix"
    )
    add_encoding(parser)
    parser.set_defaults(whole=False)


def add_whole_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--whole", action="store_true", help="read each file as one text, not line by line")


def named_columns(flags: argparse.Namespace) -> list[str]:
    return list(dict.fromkeys(flags.column))


@dataclass
class Input:
    sources: Sequence[Source]
    encoding: str
    read: Callable[[Source, Iterator[str]], Iterator[Row]] = read_rows
    newline: str = "\n"  # As for `open`. In plain text only a line feed ends a line, as for wc and paste.
    may_be_table: bool = False  # It is read as plain text, though nobody said that it is.

    def rows(self, count_bytes: Callable[[int], object]) -> Iterator[Row]:
        rows = (
            row
            for source in self.sources
            for row in self.read(source, source.lines(self.encoding, self.newline, count_bytes))
        )
        return warn_of_tables(rows, TABLE_KINDS) if self.may_be_table else rows


def open_text(flags: argparse.Namespace) -> Input:
    if flags.input_format not in (None, "text"):
        raise InputError(f"--input-format {flags.input_format} needs --column, the name of the field to read")
    sources = find_sources(flags.files, TEXT_SUFFIXES)
    read = read_whole if flags.whole else read_rows
    return Input(sources, flags.encoding, read, may_be_table=flags.input_format is None)


def open_table(flags: argparse.Namespace, columns: Columns, as_json: bool = False) -> tuple[Input, Table]:
    kind = flags.input_format
    if flags.whole:
        raise InputError("--column is for tables, and --whole for plain text")
    if kind == "text":
        raise InputError("--column is for tables, and --input-format text has none")
    suffixes = [suffix for suffix, its_kind in TABLE_KINDS.items() if kind in (None, its_kind)]
    if ".json" in suffixes:
        suffixes.remove(".json")  # A folder's .json files are seldom JSON Lines.
    sources = find_sources(flags.files, suffixes)
    kind = kind or _kind_by_suffix(sources)
    table = (
        JsonTable(columns) if kind == "jsonl" else CsvTable(columns, "\t" if kind == "tsv" else ",", as_json)
    )
    return Input(sources, flags.encoding, table.read, newline=""), table


def _kind_by_suffix(sources: Sequence[Source]) -> str:
    for source in sources:
        if source.suffix in SPREADSHEETS:
            raise FileError(f"{source}: {SAVE_AS_CSV}")
        if source.suffix not in TABLE_KINDS:
            raise InputError(
                f"{source} is not named .csv, .tsv or .jsonl; say which it is with --input-format"
            )
    examples = {TABLE_KINDS[source.suffix]: str(source) for source in sources}
    if len(examples) > 1:
        raise InputError(f"{' and '.join(examples.values())} are different kinds of table; choose one")
    return next(iter(examples))
