"""Cutting the rows of CSV and TSV into cells, as spreadsheets and other programs write them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from zhtag.text.files import MAX_LINE

DELIMITERS = ",;\t"


class UnclosedQuote(ValueError):
    """A quote opens a cell, and none closes it before a delimiter, a line's end or the size limit."""


class Record(NamedTuple):
    cells: list[str]
    line_count: int  # More than one if a quoted cell holds line breaks.


def is_blank(line: str) -> bool:
    """A spreadsheet writes an empty row as its delimiters."""
    return not line.replace('""', "").strip().strip(DELIMITERS + " ")


def names_delimiter(line: str) -> bool:
    """Excel takes a first line such as `sep=;` for an instruction, not a row."""
    return line.startswith("sep=") and len(line.rstrip("\r\n")) == len("sep=;")


def likely_delimiter(line: str) -> str:
    outside_quotes = "".join(line.split('"')[::2])
    return "\t" if "\t" in line else max(",;", key=outside_quotes.count)


def read_record(line: str, following: Iterable[str], delimiter: str, *, padded: bool = False) -> Record:
    """The row that starts with `line`. It takes from `following` only the lines that it needs.

    With `padded`, a quote opens a cell even after spaces, which are dropped.
    """
    if '"' not in line:
        return Record(_unquoted_cells(line, delimiter), 1)
    lines = _bounded(chain([line], following))
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=padded)
    try:
        return Record(next(reader), reader.line_num)
    except csv.Error as error:
        if reader.line_num > 1 or "expected after" not in str(error):
            raise UnclosedQuote from None
    # A cell goes on after its closing quote. Either it is padded with spaces, or the text begins
    # with a quotation and comes from a program that does not quote cells.
    trimmed = delimiter.join(_without_padding(piece) for piece in line.split(delimiter))
    try:
        return Record(
            next(csv.reader([trimmed], delimiter=delimiter, strict=True, skipinitialspace=padded)), 1
        )
    except csv.Error:
        return Record(_unquoted_cells(line, delimiter), 1)


def split_cells(line: str, delimiter: str, *, padded: bool = False) -> list[str]:
    """The cells of a row that is known to end here, so a quote that stays open is a part of its cell."""
    try:
        return read_record(line, (), delimiter, padded=padded).cells
    except UnclosedQuote:
        return _unquoted_cells(line, delimiter)


def _unquoted_cells(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _without_padding(piece: str) -> str:
    return piece.rstrip() if piece.rstrip().endswith('"') else piece


def _bounded(lines: Iterable[str]) -> Iterator[str]:
    """Without a limit, one unclosed quote would read the whole file into memory."""
    size = 0
    for line in lines:
        size += len(line)
        if size > MAX_LINE + len("\r\n"):
            return
        yield line
