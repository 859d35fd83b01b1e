"""Finding a table's headings, below whatever title or notes its maker put first."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.text.delimited import DELIMITERS, UnclosedQuote, is_blank, names_delimiter, read_record

TOP_LINES = 100  # Where the headings may start. A payment app's statement has some 25 lines above them.
_HEADING_LINES = 20  # Line breaks inside their cells may spread the headings over this many.

log = logging.getLogger("zhtag")


class Headings(NamedTuple):
    cells: list[str]
    delimiter: str
    first_line: int
    last_line: int

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells]


class _Lookahead(Iterator[str]):
    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._peeked: deque[str] = deque()

    def __next__(self) -> str:
        return self._peeked.popleft() if self._peeked else next(self._lines)

    def peek(self, count: int) -> Iterator[str]:
        """Up to `count` of the next lines, which are read only on demand and will come again."""
        yield from self._peeked
        for line in islice(self._lines, count - len(self._peeked)):
            self._peeked.append(line)
            yield line


def find_headings(
    source: Source, lines: Iterator[str], columns: Sequence[str], delimiter: str
) -> tuple[Headings, Iterator[str]] | None:
    """The first row that names all the columns, and the lines after it. None for an empty file.

    `delimiter` is tried first.
    """
    lines = _Lookahead(lines)
    has_title = False
    most_named: set[str] = set()
    for number in range(1, TOP_LINES + 1):
        line = next(lines, None)
        if line is None:
            if not has_title:
                return None
            break
        for headings in _readings(line, lines, number, delimiter):
            named = set(columns).intersection(headings.names)
            if len(named) == len(columns):
                if has_title:
                    log.warning("%s: leaving out what is above the headings on line %d", source, number)
                return headings, islice(lines, headings.last_line - number, None)
            most_named = max(most_named, named, key=len)
        has_title |= not is_blank(line) and not names_delimiter(line)
    missing = next(column for column in columns if column not in most_named)
    raise FileError(
        f"{source}: no column {missing!r} (--column) in the first {TOP_LINES} lines; check its spelling and "
        "case, and that the headings close their quotes"
    )


def _readings(line: str, following: _Lookahead, number: int, first_delimiter: str) -> Iterator[Headings]:
    """The row that starts with `line`, as each delimiter would cut it."""
    for delimiter in dict.fromkeys(first_delimiter + DELIMITERS):
        try:
            record = read_record(line, following.peek(_HEADING_LINES), delimiter)
        except UnclosedQuote:
            continue
        yield Headings(record.cells, delimiter, number, number + record.line_count - 1)
