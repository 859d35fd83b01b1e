"""Dictionary files of jieba, HanLP and LAC, and tables. One file may mix their forms."""

import logging
import re
from pathlib import Path

from zhtag.errors import InputError
from zhtag.rules.dictionary import MAX_ENTRY_CHARACTERS, Entry, Rule
from zhtag.rules.dictionary_rows import (
    NumberedLines,
    from_cells,
    from_headed,
    from_slashes,
    has_columns,
    heading_fields,
    spaced_cells,
)
from zhtag.text.delimited import DELIMITERS, UnclosedQuote, likely_delimiter, read_record, split_cells
from zhtag.text.files import plain_name
from zhtag.text.folding import terms

_TOP_ROWS = 10  # Headings may come after a title.
_USUAL_ORDERS = (["text"], ["text", "pos"], ["text", "pos", "label"])
# Nearly every line of a large file, and quick to read.
_USUAL = re.compile(rf"([一-鿿A-Za-z0-9]{{1,{MAX_ENTRY_CHARACTERS}}})(?: [1-9]\d*(?: ([a-z]{{1,4}}))?)?")
_COMMA = re.compile("[,，;]")
_CELL_LINES = 50  # A quote that stays open for longer is a part of its word.
_TAG = re.compile(r"[^\W\d]\w*")

log = logging.getLogger("zhtag.dictionary")


class ListFile:
    def __init__(self, path: Path, lines: NumberedLines) -> None:
        suffix = plain_name(path).suffix.lower()
        self.rows = _with_whole_cells(lines) if suffix in (".csv", ".tsv") else lines
        self._commas_part_cells = suffix == ".csv"
        self._spaces_part_cells = False
        slashed = sum(_ends_with_slashed_tag(row) for _, row in self.rows if "/" in row)
        self._slashes_start_tags = len(self.rows) > 1 and slashed > len(self.rows) / 2
        self._fields: list[str | None] = []  # Of the columns, if there are headings.
        self._in_usual_order = True
        self.heading_line = 0
        for number, row in self.rows[:_TOP_ROWS]:
            if self._read_headings(path, number, row):
                self.heading_line = number
                break

    def _read_headings(self, path: Path, number: int, row: str) -> bool:
        cells = _split(row)
        if len(cells) == 1:
            return number == 1 and self._read_spaced_headings(path, row.split())
        fields = heading_fields(terms(cells))
        if fields is None:
            return False
        self._commas_part_cells |= "\t" not in row
        self._use_fields(fields, cells, f"{path}:{number}")
        return True

    def _read_spaced_headings(self, path: Path, cells: list[str]) -> bool:
        fields = heading_fields(terms(cells))
        if fields is None or not all(fields):
            return False
        if "label" in fields or fields[0] != "text":  # Else the rows are jieba's or HanLP's.
            self._spaces_part_cells = True
            self._use_fields(fields, cells, f"{path}:1")
        return True

    def _use_fields(self, fields: list[str | None], headings: list[str], place: str) -> None:
        for field in fields:  # Of two columns with one field, the first is read.
            self._fields.append(field if field and field not in self._fields else None)
        order = [field for field in self._fields if field != "frequency"]
        self._in_usual_order = order[:3] in _USUAL_ORDERS
        unread = [str(at + 1) for at, field in enumerate(self._fields) if headings[at] and not field]
        if unread:
            log.warning("%s: the columns with these numbers are not read: %s", place, ", ".join(unread[:20]))

    def rule(self, row: str) -> Rule | None:
        """None for an empty row."""
        if not self._spaces_part_cells and (usual := _USUAL.fullmatch(row)):
            return Entry(*usual.groups())
        cells = self._cells(row)
        if cells is None:
            slashed = from_slashes(row, sure=self._slashes_start_tags) if "/" in row else None
            return slashed or from_cells(spaced_cells(row))
        if not any(cells):
            return None
        if not self._fields:
            return from_cells(cells)
        try:
            return self._under_headings(cells)
        except InputError:
            if not self._in_usual_order:
                raise
            return from_cells(cells)  # The row may add or leave out a frequency.

    def _under_headings(self, cells: list[str]) -> Rule:
        if any(cells[len(self._fields) :]):
            raise InputError("the row has more cells than there are headings")
        return from_headed(dict(zip(self._fields, cells, strict=False)))

    def _cells(self, row: str) -> list[str] | None:
        """None if the row is not a table's."""
        if self._commas_part_cells or "\t" in row:
            return _split(row)
        if _COMMA.search(row) and has_columns(cells := _split(row.replace("，", ","))):
            return cells
        if not self._spaces_part_cells:
            return None
        # Only the text may hold spaces, and only at either end of the row.
        cuts = len(self._fields) - 1
        return row.rsplit(maxsplit=cuts) if self._fields[0] == "text" else row.split(maxsplit=cuts)


def _ends_with_slashed_tag(row: str) -> bool:
    """As 苹果/水果 does. A Latin word, such as TCP/IP, is no evidence."""
    before, _, tag = row.split()[-1].rpartition("/")
    word = before.rpartition("/")[2]
    return not word.isascii() and bool(_TAG.fullmatch(tag))


def _split(row: str) -> list[str]:
    return [cell.strip() for cell in split_cells(row, likely_delimiter(row), padded=True)]


def _with_whole_cells(lines: NumberedLines) -> NumberedLines:
    """Joins the lines of a quoted cell that holds line breaks, such as a remark."""
    rows: NumberedLines = []
    at = 0
    while at < len(lines):
        number, line = lines[at]
        count = 1
        if line.count('"') % 2:
            count = _lines_in_row([line for _, line in lines[at : at + _CELL_LINES]])
        rows.append((number, "\n".join(line for _, line in lines[at : at + count])))
        at += count
    return rows


def _lines_in_row(lines: list[str]) -> int:
    for delimiter in DELIMITERS:
        try:
            count = read_record(lines[0], lines[1:], delimiter, padded=True).line_count
        except UnclosedQuote:
            continue
        if count > 1:
            return count
    return 1
