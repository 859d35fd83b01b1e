"""Walking the lines of a labelled file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from zhtag_export.corpora.notes import Note

HAN = re.compile("[\u3400-\u9fff]")
TOP = 4  # Lines that a title and headings may take.


def _is_filled(line: str) -> bool:
    # A spreadsheet writes an empty row as its delimiters.
    return bool(line.replace('""', "").strip().strip(",;\t"))


def filled(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if _is_filled(line))


def blocks(lines: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    """The runs of numbered lines between empty ones."""
    for is_filled, block in groupby(enumerate(lines, 1), lambda row: _is_filled(row[1])):
        if is_filled:
            yield list(block)


def without_title(lines: Sequence[str], is_title: Callable[[str], object], note: Note) -> Sequence[str]:
    """With a title and headings blanked, if data follows them."""
    titles: list[int] = []
    for number, line in filled(lines):
        if not is_title(line):
            for title in titles:
                note(title, "Titles and headings left out", repr(lines[title - 1][:40]))
            return [""] * (number - 1) + list(lines[number - 1 :])
        if len(titles) == TOP:
            break
        titles.append(number)
    return lines
