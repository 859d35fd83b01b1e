"""CSV and TSV, read as spreadsheets save them and written so that spreadsheets run nothing in them."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import orjson

from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.csv_headings import TOP_LINES, Headings, find_headings
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.text.delimited import UnclosedQuote, read_record
from zhtag.text.files import MAX_LINE

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NEGATIVE = re.compile(r" *-\.?\d[\d.,\xa0 ]*([eE][-+]?\d+)?%?", re.ASCII)  # Also -1,234.50 and -3,50.
_DIVIDER = "-----"
_NOTE_CELLS = 2  # A note below a table fills at most its first two cells.
_LISTS_OF_WORDS = ("words", "pos", "tags", "terms")  # Their items hold no spaces.

log = logging.getLogger("zhtag")

NumberedCells = Iterator[tuple[int, list[str]]]  # Each row's first line, and its cells.


class CsvTable:
    """Several files become one table, with the headings and the delimiter of the first."""

    def __init__(self, columns: Columns, delimiter: str, as_json: bool) -> None:
        """With `as_json`, lists of words are written as JSON too, and have their `spans`."""
        csv.field_size_limit(MAX_LINE)
        self._columns = columns if as_json else columns.without("spans")
        self._delimiter, self._as_json = delimiter, as_json
        self._names: list[str] = []
        self._named_places: list[int] = []

    def read(self, source: Source, lines: Iterator[str]) -> Iterator[Row]:
        """The first file's headings come as a row without texts."""
        found = find_headings(source, lines, self._columns.named, self._delimiter)
        if found is None:
            return
        headings, lines = found
        place = f"{source}:{headings.first_line}"
        self._check_names(headings.names, place)
        if not self._names:
            self._names, self._delimiter = headings.names, headings.delimiter
            self._named_places = [self._names.index(column) for column in self._columns.named]
            yield Row(source, headings.first_line, [], {}, headings.cells)

        order = self._order(headings.names, place)
        rows = _without_footer(source, _rows(source, lines, headings), len(order))
        for number, cells in rows:
            self._check_row(cells, headings, f"{source}:{number}", near_top=number <= TOP_LINES)
            cells += [""] * (len(order) - len(cells))
            cells = [cells[at] for at in order]
            texts = [cells[at] for at in self._named_places]
            fields = dict(zip(self._names, cells, strict=True))
            yield Row(source, number, texts, fields, cells, size=sum(map(len, cells)) + len(cells))

    def _check_names(self, names: list[str], place: str) -> None:
        for column in self._columns.named:
            if names.count(column) > 1:
                raise FileError(f"{place}: two columns are named {column!r}")
        self._columns.check_no_clash(names, place)

    def _order(self, names: list[str], place: str) -> list[int]:
        """Where this file has each of the first file's columns."""
        if names == self._names:
            return list(range(len(names)))
        if len(names) != len(self._names) or sorted(names) != sorted(set(self._names)):
            raise FileError(f"{place}: the columns are not those of the first file")
        return [names.index(name) for name in self._names]

    def _check_row(self, cells: list[str], headings: Headings, place: str, near_top: bool) -> None:
        if near_top and self._are_fuller_headings(cells, headings):
            raise FileError(
                f"{place}: these look like the headings, but line {headings.first_line} names the column "
                "too; delete the lines above the headings"
            )
        if any(cell.strip() for cell in cells[len(headings.cells) :]):
            raise FileError(
                f"{place}: {len(cells)} cells under {len(headings.cells)} headings; "
                f"a cell that holds {headings.delimiter!r} needs quotes around it"
            )

    def _are_fuller_headings(self, cells: list[str], headings: Headings) -> bool:
        """A note such as `姓名,孟远` above the table would pass for its headings, and misplace the column."""
        names = {cell.strip() for cell in cells}
        return names.issuperset(self._columns.named) and _filled(cells) > _filled(headings.cells) + 1

    def write(self, batches: Batches) -> None:
        for batch in batches:
            emit(_joined(self._cells(row, results), self._delimiter) for row, results in batch)

    def _cells(self, row: Row, results: Sequence[Any]) -> list[str]:
        if not row.texts:
            return [_as_text(cell) for cell in (*row.written, *self._columns.added)]
        # A negative number in another column is no formula, and stays a number.
        cells = [cell if _NEGATIVE.fullmatch(cell) else _as_text(cell) for cell in row.written]
        for at, result in zip(self._named_places, results, strict=True):
            cells[at] = _as_text(result.text if self._columns.in_place else row.written[at])
        names = list(self._columns.fields) * len(results)
        values = self._columns.added_values(row.texts, results)
        return cells + [_as_text(self._cell(name, value)) for name, value in zip(names, values, strict=True)]

    def _cell(self, name: str, value: Any) -> str:
        if isinstance(value, str):
            return value
        if name in _LISTS_OF_WORDS and not self._as_json:
            return " ".join(value)
        return orjson.dumps(value).decode()


def _rows(source: Source, lines: Iterator[str], headings: Headings) -> NumberedCells:
    number = headings.last_line + 1
    for line in lines:
        try:
            cells, line_count = read_record(line, lines, headings.delimiter)
        except UnclosedQuote:
            raise FileError(
                f"{source}:{number}: a quote that opens a cell is not closed properly, "
                f"or the row has over {MAX_LINE:,} characters"
            ) from None
        # A spreadsheet writes an empty row as its delimiters. Two quotes are a lone column's empty cell.
        if _filled(cells) or (len(headings.cells) == 1 and line.strip() == '""'):
            yield number, cells
        number += line_count


def _without_footer(source: Source, rows: NumberedCells, width: int) -> NumberedCells:
    """A statement may end with a line of dashes and then notes, such as its totals and its owner's name."""
    in_footer = False
    for number, cells in rows:
        is_short = width > 2 * _NOTE_CELLS and not _filled(cells[_NOTE_CELLS:])
        is_divider = cells[0].startswith(_DIVIDER) and _filled(cells) == 1
        if is_short and is_divider and not in_footer:
            log.warning("%s: leaving out the divider on line %d, and the notes below it", source, number)
        in_footer = is_short and (in_footer or is_divider)
        if not in_footer:
            yield number, cells


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _joined(cells: Iterable[str], delimiter: str) -> bytes:
    # writerow returns what write does. Its own line end makes it quote both CR and LF.
    line: str = csv.writer(SimpleNamespace(write=str), delimiter=delimiter).writerow(cells)
    return line.removesuffix("\r\n").encode() + b"\n"
