"""Walking the lines of a labelled file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from zhtag.text.delimited import is_blank
from zhtag_export.corpora.notes import Note

HAN = re.compile("[\u3400-\u9fff]")
TOP = 4  # Lines that a title and headings may take.


def filled(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if not is_blank(line))


def blocks(lines: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    """The runs of numbered lines between empty ones."""
    for blank, block in groupby(enumerate(lines, 1), lambda row: is_blank(row[1])):
        if not blank:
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
