"""Reading rows that a spreadsheet may have written."""

import re
from collections.abc import Sequence

from zhtag.text.delimited import split_cells
from zhtag_export.corpora.lines import TOP, filled
from zhtag_export.corpora.notes import Note

_QUOTED = re.compile(r'"(?! )(?:[^"]|"")+"')  # A quotation mark that is a word has a space after it.


def sentence_cells(lines: Sequence[str], note: Note) -> list[str]:
    """Each line's sentence of spaced words, out of its quotes and apart from a table's other columns."""
    for delimiter in "\t,;":
        if (found := _sentence_column(lines, delimiter, note)) is not None:
            return found
    return list(map(_unquoted, lines))


def _unquoted(line: str) -> str:
    cell = line.rstrip()
    return split_cells(cell, "\t")[0] if _QUOTED.fullmatch(cell) else line


def _sentence_column(lines: Sequence[str], delimiter: str, note: Note) -> list[str] | None:
    """In a table, all rows below the title are equally wide, and one column holds nearly all the spaces."""
    rows: list[tuple[int, list[str]]] = []
    for index, (number, line) in enumerate(filled(lines)):
        row = split_cells(line, delimiter)
        width = len(rows[0][1]) if rows else 1
        if len(row) < width or (index > TOP and not 1 < len(row) == width):
            return None
        if len(row) > width:
            rows.clear()
        rows.append((number, row))
    if not rows or len(rows[0][1]) < 2:
        return None
    columns = list(zip(*(row for _, row in rows), strict=True))
    spaces = [sum(cell.count(" ") + cell.count("\u3000") for cell in column) for column in columns]
    chosen = spaces.index(max(spaces))
    others = [cell for place, column in enumerate(columns) if place != chosen for cell in column if cell]
    # Two rows may agree by chance, as with 1,000 in each. A comma that is a word has spaces beside it.
    by_chance = delimiter != "\t" and others and len(rows) < 3
    spaced = delimiter != "\t" and all(cell != cell.strip() for cell in columns[chosen])
    if by_chance or spaced or spaces[chosen] <= 0.75 * sum(spaces):
        return None
    if others:
        note(rows[0][0], "Tables whose other columns are left out", f"reading column {chosen + 1}")
    found = list(lines)
    for number, row in rows:
        found[number - 1] = row[chosen]
    return found
