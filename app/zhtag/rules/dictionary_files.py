"""Dictionary files: jieba's, HanLP's, LAC's and Rime's, and tables."""

import csv
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.rules.dictionary import MAX_ENTRY_CHARACTERS, Dictionary, Entry, Rule, check_rule
from zhtag.rules.dictionary_rows import (
    from_cells,
    from_headed,
    from_slashes,
    has_columns,
    heading_fields,
    spaced_cells,
)
from zhtag.text.files import plain_name, read_lines
from zhtag.text.folding import terms

_TOP = 10  # Headings may come after a title.
_USUAL_ORDERS = (["text"], ["text", "pos"], ["text", "pos", "label"])
_NAMED_ROWS = 10  # Further bad rows are only counted.
# Nearly every line of a large file, and quick to read.
_USUAL = re.compile(rf"([一-鿿A-Za-z0-9]{{1,{MAX_ENTRY_CHARACTERS}}})(?: [1-9]\d*(?: ([a-z]{{1,4}}))?)?")
_COMMA = re.compile("[,，;]")
_SEPARATORS = {"commas": ",，、", "semicolons": ";；", "bars": "|"}
_OPEN_CELL = re.compile(r'(^|[,;\t])"([^"]|"")*+$')
_CELL_LINES = 50  # A quote that stays open for longer is a part of its word.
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
        self._spaced = False  # The headings, and so the cells, have spaces between them.
        self.heading_number = 0
        for number, line in rows[:_TOP]:
            if self._read_headings(path, number, line):
                self.heading_number = number
                break

    def _read_headings(self, path: Path, number: int, line: str) -> bool:
        cells = _split(line)
        if len(cells) == 1:
            fields = heading_fields(terms(line.split()))
            if number > 1 or fields is None or not all(fields):
                return False
            if "label" not in fields and fields[0] == "text":
                return True  # Such rows are jieba's or HanLP's.
            cells, self._spaced = line.split(), True
        elif (fields := heading_fields(terms(cells))) is None:
            return False
        else:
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
        if self._spaced:  # Only the text may hold spaces, and only at either end of the row.
            return (line.rsplit if self._fields[0] == "text" else line.split)(maxsplit=len(self._fields) - 1)
        return None

    def rule(self, line: str) -> Rule | None:
        if not self._spaced and (usual := _USUAL.fullmatch(line)):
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


def _with_whole_cells(rows: Rows) -> Rows:
    """Joins the lines of a quoted cell that holds line breaks, such as a remark."""
    joined: Rows = []
    at = 0
    while at < len(rows):
        number, line = rows[at]
        size = 1
        if line.count('"') % 2 and _OPEN_CELL.search(line):
            following = enumerate(rows[at + 1 : at + _CELL_LINES], 2)
            size = next((count for count, (_, each) in following if each.count('"') % 2), 1)
        joined.append((number, "\n".join(each for _, each in rows[at : at + size])))
        at += size
    return joined


def _warn_of_columns(path: Path, count: int, unusual: Rows) -> None:
    """`unusual` has those of `count` entries' texts that are not only letters and digits."""
    suspects = {
        name: [row for row in unusual if any(mark in row[1] for mark in marks)]
        for name, marks in _SEPARATORS.items()
    }
    # A label recurs, unlike the last word of a phrase or of a forced split.
    spaced = [row for row in unusual if " " in row[1] and not row[1].isascii()]
    if 2 * len({text.split()[-1] for _, text in spaced}) <= len(spaced):
        suspects["spaces"] = spaced
    for name, rows in suspects.items():
        if 2 * len(rows) > count:
            log.warning(
                "%s:%d: %s are read as parts of entries, as in %r. If they part columns, save the file "
                "as .csv with headings such as text,label; if they part entries, give each its own line",
                *(path, rows[0][0], name, rows[0][1][:40]),
            )
            return


def _is_rime(path: Path, rows: Rows) -> bool:
    top = [line.rstrip() for _, line in rows[:100] if not line.startswith("#")]
    return (
        plain_name(path).suffix.lower() in (".yaml", ".yml")
        or rows[0][1].startswith("# Rime ")
        or (top[:1] == ["---"] and "..." in top)
    )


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
    suffix = plain_name(path).suffix.lower()
    if rows and suffix in (".json", ".jsonl") and rows[0][1].lstrip().startswith(("[", "{")):
        raise FileError(f"{path}:{rows[0][0]}: JSON is no dictionary format; save it as .csv with text,label")
    if rows and _is_rime(path, rows):
        rows, read = _rime(path, rows)
    else:
        rows = _with_whole_cells(rows) if suffix in (".csv", ".tsv") else rows
        lines = _Lines(path, rows)
        read, heading_number = lines.rule, lines.heading_number

    rules, faults, unusual = [], [], []
    for number, line in rows:
        try:
            if number != heading_number and (rule := read(line)):
                check_rule(rule)
                rules.append(rule)
                if isinstance(rule, Entry) and not rule.text.isalnum() and rule == Entry(rule.text):
                    unusual.append((number, rule.text))
        except InputError as error:
            if number > heading_number:  # Else it is part of a title.
                faults.append(f"{path}:{number}: {error}")
    if faults and len(faults) >= len(rules):
        raise FileError(f"{faults[0]} ({len(faults):,} of {len(faults) + len(rules):,} rows are bad)")
    for fault in faults[:_NAMED_ROWS]:
        log.warning("%s; the row is skipped", fault)
    if len(faults) > _NAMED_ROWS:
        log.warning("%s: %d more bad rows are skipped", path, len(faults) - _NAMED_ROWS)
    if not heading_number:
        _warn_of_columns(path, len(rules), unusual)
    return rules


def read_entries(path: Path, encoding: str) -> Iterator[Entry]:
    """The rules that are whole words."""
    return (rule for rule in read_rules(path, encoding) if isinstance(rule, Entry))


def load_dictionary(*paths: str | Path, encoding: str = "utf-8") -> Dictionary:
    """One dictionary of the entries of all the files."""
    return Dictionary(rule for path in paths for rule in read_rules(Path(path), encoding))
