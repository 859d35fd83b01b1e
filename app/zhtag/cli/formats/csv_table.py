"""CSV and TSV, read as spreadsheets save them and written so that spreadsheets run nothing in them."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from types import SimpleNamespace

import orjson

from zhtag.cli.formats.columns import added_columns, check_no_clash
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.tasks.results import Result

MAX_CELL = 2**24  # Characters. Without a limit, one unclosed quote would read the whole file into memory.

_TOP = 10  # Lines that may come before the headings.
_OPEN_CELL = re.compile(r'(^|[,;\t])"([^"]|"")*+$')
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NEGATIVE = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?%?", re.ASCII)

log = logging.getLogger("zhtag")


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _is_open(line: str) -> bool:
    """It ends inside a quoted cell, as when a heading has a line break in it."""
    return line.count('"') % 2 == 1 and bool(_OPEN_CELL.search(line))


def _joined(cells: Iterable[str], delimiter: str) -> str:
    # writerow returns what write does. Its own line end makes it quote both CR and LF.
    line: str = csv.writer(SimpleNamespace(write=str), delimiter=delimiter).writerow(cells)
    return line.removesuffix("\r\n")


def _records(
    source: Source, lines: Iterator[str], number: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and cells. `number` lines came before."""
    for line in lines:
        reader = csv.reader(chain([line], lines), delimiter=delimiter, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > 1 or "expected after" not in str(error):
                raise FileError(
                    f"{source}:{number + 1}: a quote that opens a cell is not closed properly, "
                    f"or the cell has over {MAX_CELL:,} characters ({error})"
                ) from None
            # Text that begins with a quotation, from a program that does not quote cells.
            cells = line.rstrip("\r\n").split(delimiter)
        # A spreadsheet writes an empty row as its delimiters. Two quotes are a lone column's empty cell.
        if any(map(str.strip, cells)) or line.strip() == '""':
            yield number + 1, cells
        number += reader.line_num


@dataclass
class CsvTable:
    """Several files become one table, with the headings and the delimiter of the first."""

    column: str
    added: list[str]
    as_json: bool
    delimiter: str
    _headings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        csv.field_size_limit(MAX_CELL)
        self.added = [name for name in self.added if name != "spans" or self.as_json]

    def read(self, source: Source, lines: Iterator[str]) -> Iterator[Row]:
        if not (found := self._find_headings(source, lines)):
            return
        number, delimiter, headings = found
        names = [name.strip() for name in headings]
        if names.count(self.column) > 1:
            raise FileError(f"{source}:{number}: two columns are named {self.column!r}")
        check_no_clash(names, self.added, f"{source}:{number}")
        if not self._headings:
            self._headings, self.delimiter = names, delimiter
            yield Row(source, number, None, {}, _joined(map(_as_text, headings), delimiter))
        order = self._order(names, f"{source}:{number}")
        place = names.index(self.column)
        for line, cells in _records(source, lines, number, delimiter):
            if any(cells[len(names) :]):
                raise FileError(
                    f"{source}:{line}: {len(cells)} cells under {len(names)} headings; "
                    f"a cell that holds {delimiter!r} needs quotes around it"
                )
            cells += [""] * (len(names) - len(cells))
            # A negative number in another column is no formula, and stays a number.
            kept = (
                cells[at] if at != place and _NEGATIVE.fullmatch(cells[at]) else _as_text(cells[at])
                for at in order
            )
            yield Row(
                source,
                line,
                cells[place],
                dict(zip(names, cells, strict=False)),
                _joined(kept, self.delimiter),
            )

    def _find_headings(self, source: Source, lines: Iterator[str]) -> tuple[int, str, list[str]] | None:
        """The first line that names the column: its number, delimiter and cells. None for an empty file."""
        above: list[str] = []
        line = ""
        for number, piece in enumerate(islice(lines, _TOP + 1), 1):
            line = line + piece if _is_open(line) else piece
            if _is_open(line):
                continue
            readings = {
                each: next(csv.reader([line[:MAX_CELL]], delimiter=each))
                for each in dict.fromkeys(self.delimiter + ",;\t")
            }
            for delimiter, cells in readings.items():
                if self.column in map(str.strip, cells):
                    if above:
                        log.warning("%s: leaving out what is above the headings on line %d", source, number)
                    return number, delimiter, cells
            if line.strip(',;"\t\r\n ') and not line.startswith("sep="):
                above.append(line.strip())
        if _is_open(line):
            raise FileError(f"{source}: a quote in the headings, or above them, is not closed")
        if above:
            raise FileError(
                f"{source}: no column {self.column!r} (--column); it begins with {above[0][:200]!r}"
            )
        return None

    def _order(self, names: list[str], place: str) -> list[int]:
        if names == self._headings:
            return list(range(len(names)))
        if sorted(names) != sorted(set(self._headings)):
            raise FileError(f"{place}: the columns {names} are not those of the first file, {self._headings}")
        return [names.index(name) for name in self._headings]

    def write(self, batches: Batches) -> None:
        for batch in batches:
            emit(self._line(row, result) for row, result in batch)

    def _line(self, row: Row, result: Result) -> bytes:
        cells = self.added
        if row.text is not None:
            values = added_columns(result, self.as_json)
            cells = [_as_text(self._cell(name, values[name])) for name in self.added]
        return f"{row.kept}{_joined(['', *cells], self.delimiter)}\n".encode()

    def _cell(self, name: str, value: object) -> str:
        if isinstance(value, list) and name != "entities" and not self.as_json:
            return " ".join(value)
        return value if isinstance(value, str) else orjson.dumps(value).decode()
