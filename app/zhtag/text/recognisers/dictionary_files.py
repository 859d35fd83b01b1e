"""Dictionary files: jieba's, HanLP's, LAC's and Rime's, and tables."""

import csv
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.text.files import plain_name, read_lines
from zhtag.text.folding import terms
from zhtag.text.recognisers.dictionary import MAX_ENTRY_CHARACTERS, Dictionary, Entry, Rule, check_rule
from zhtag.text.recognisers.dictionary_rows import (
    from_cells,
    from_headed,
    from_slashes,
    has_columns,
    heading_fields,
    spaced_cells,
)

_TOP = 10  # Headings may come after a title.
_USUAL_ORDERS = (["text"], ["text", "pos"], ["text", "pos", "label"])
_NAMED_ROWS = 10  # Further bad rows are only counted.
# Nearly every line of a large file, and quick to read.
_USUAL = re.compile(rf"([一-鿿A-Za-z0-9]{{1,{MAX_ENTRY_CHARACTERS}}})(?: [1-9]\d*(?: ([a-z]{{1,4}}))?)?")
_COMMA = re.compile("[,，;]")
_SLASHED = re.compile(r"[^\0-\x7f][^\s/]*/[^\W\d]\w*\s*$")

log = logging.getLogger("zhtag.dictionary")

Rows = list[tuple[int, str]]  # The lines that are not blank, with their numbers.


class _Lines:
    """Reads the rows of a file that is not Rime's. One file may mix their forms."""

    def __init__(self, path: Path, rows: Rows) -> None:
        self._table = plain_name(path).suffix.lower() == ".csv"
        self._slashed = (
            2 * sum("/" in line and bool(_SLASHED.search(line)) for _, line in rows) > len(rows) > 1
        )
        self._fields: list[str | None] = []
        self._in_usual_order = True
        self.heading_number = 0
        for number, line in rows[:_TOP]:
            if self._read_headings(path, number, line):
                self.heading_number = number
                break
        if not self._table and 2 * sum("," in line and not self._cells(line) for _, line in rows) > len(rows):
            log.warning("%s: commas are read as parts of words; if they part columns, name it .csv", path)

    def _read_headings(self, path: Path, number: int, line: str) -> bool:
        cells = _split(line)
        if len(cells) == 1:
            fields = heading_fields(terms(line.split()))
            return number == 1 and fields is not None and all(fields)
        if (fields := heading_fields(terms(cells))) is None:
            return False
        self._table |= "\t" not in line
        self._fields = [None if field in fields[:place] else field for place, field in enumerate(fields)]
        self._in_usual_order = [field for field in self._fields if field != "frequency"][:3] in _USUAL_ORDERS
        if unread := [
            cell[:40] for cell, field in zip(cells, self._fields, strict=True) if cell and not field
        ]:
            log.warning("%s:%d: these columns are not read: %r", path, number, unread)
        return True

    def _cells(self, line: str) -> list[str] | None:
        if self._table or "\t" in line:
            return _split(line)
        if _COMMA.search(line) and has_columns(cells := _split(line.replace("，", ","))):
            return cells
        return None

    def rule(self, line: str) -> Rule | None:
        if usual := _USUAL.fullmatch(line):
            return Entry(*usual.groups())
        if (cells := self._cells(line)) is None:
            slashed = from_slashes(line, sure=self._slashed) if "/" in line else None
            return slashed or from_cells(spaced_cells(line))
        if not any(cells):
            return None
        if self._fields:
            try:
                if any(cells[len(self._fields) :]):
                    raise InputError("the row has more cells than there are headings")
                return from_headed(dict(zip(self._fields, cells, strict=False)))
            except InputError:
                # Then a row may add or leave out a frequency, as in a file without headings.
                if not self._in_usual_order:
                    raise
        return from_cells(cells)


def _split(line: str) -> list[str]:
    if "\t" in line and not line.startswith('"') and '\t"' not in line:
        cells = line.split("\t")
    else:
        delimiter = "\t" if "\t" in line else max(",;", key=line.count)
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:  # A cell beyond the module's limit, which the check of its length reports.
            cells = [line]
    return [cell.strip() for cell in cells]


def _rime(path: Path, rows: Rows) -> tuple[Rows, Callable[[str], Rule]]:
    """The table that follows the YAML header. Only its text is of use: the rest is for typing it."""
    import yaml  # Slow to import, and seldom needed.

    lines = [line.rstrip() for _, line in rows]
    start = lines.index("...") + 1 if "..." in lines else 0
    if not start and (plain_name(path).suffix.lower() != ".txt" or "---" in lines):
        raise FileError(f"{path}: not a Rime dictionary, whose YAML header ends with a line of three dots")
    try:
        header = yaml.safe_load("\n".join(lines[:start]).expandtabs(2)) or {}
        column = list(header.get("columns") or ["text"]).index("text")
    except (yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError):
        raise FileError(f"{path}:{rows[0][0]}: the header is not YAML, or its columns lack text") from None
    if header.get("import_tables"):
        log.warning("%s: import_tables is not followed; name each of those files too", path)
    literal = lines.index("# no comment") if "# no comment" in lines else len(lines)
    kept = [rows[at] for at in range(start, len(rows)) if at > literal or not lines[at].startswith("#")]
    return kept, lambda line: Entry("".join(line.split("\t")[column : column + 1]).strip())


def read_rules(path: Path, encoding: str) -> list[Rule]:
    """Skips a bad row with a warning, and refuses a file that has no more good rows than bad ones."""
    rows = [(number, line) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip()]
    read: Callable[[str], Rule | None]
    heading_number = 0
    if rows and (plain_name(path).suffix.lower() in (".yaml", ".yml") or rows[0][1].startswith("# Rime ")):
        rows, read = _rime(path, rows)
    else:
        lines = _Lines(path, rows)
        read, heading_number = lines.rule, lines.heading_number

    rules, faults = [], []
    for number, line in rows:
        try:
            if number != heading_number and (rule := read(line)):
                check_rule(rule)
                rules.append(rule)
        except InputError as error:
            if number > heading_number:  # Else it is part of a title.
                faults.append(f"{path}:{number}: {error}")
    if faults and len(faults) >= len(rules):
        raise FileError(f"{faults[0]} ({len(faults):,} of {len(faults) + len(rules):,} rows are bad)")
    for fault in faults[:_NAMED_ROWS]:
        log.warning("%s; the row is skipped", fault)
    if len(faults) > _NAMED_ROWS:
        log.warning("%s: %d more bad rows are skipped", path, len(faults) - _NAMED_ROWS)
    return rules


def read_entries(path: Path, encoding: str) -> Iterator[Entry]:
    """The rules that are whole words."""
    return (rule for rule in read_rules(path, encoding) if isinstance(rule, Entry))


def load_dictionary(*paths: str | Path, encoding: str = "utf-8") -> Dictionary:
    """One dictionary of the entries of all the files."""
    return Dictionary(rule for path in paths for rule in read_rules(Path(path), encoding))
