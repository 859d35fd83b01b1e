"""Cells whose cue is a heading: in a table's columns, in a table pasted into a text, or on a form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, pairwise

from zhtag.rules.match import PERSON, Match
from zhtag.rules.pii.cues import CUED, Cues
from zhtag.rules.pii.name_forms import looks_like_a_name
from zhtag.rules.plain import Plain

Range = tuple[int, int]

_AFTER_THE_CUE = re.compile(r"(?:\(.{0,20}\)|[ *:号码\"]){0,6}[0-9]?")
_LONGEST_HEADING = 30
_PADDING = ' "'
_NO_VALUE = re.compile(r"[-:/*? ]*|无|暂无|不详|未知|未填写?|匿名|保密|同上|null|none|nan|n/a")
# A column named `user` or 电话 may as well hold what was said.
_NAME = re.compile(r"[^\n，。!?:]{1,30}")
_NUMBER = re.compile(r"(?=.*[0-9])[ -~一-鿿]{3,32}")
_ACCOUNT = re.compile("[!-~]{1,64}")
_CELLS = {
    "NAME": (PERSON, _NAME),
    "NICKNAME": (PERSON, _NAME),
    "ROLE": (PERSON, _NAME),
    "ACCOUNT": ("ACCOUNT", _ACCOUNT),
    "LOGIN": ("ACCOUNT", _ACCOUNT),
    "PASSWORD": ("SECRET", re.compile("[^\n，。]{1,500}")),
    "CODE": ("SECRET", re.compile("[ -~]{3,12}")),
    "ADDRESS": ("ADDRESS", re.compile(".{2,200}")),
    "BIRTHDAY": ("BIRTHDAY", _NUMBER),
    **{label: (label, _NUMBER) for label in ("PHONE", "ID_CARD", "BANK_CARD", "PASSPORT", "PLATE")},
}
_LINE = re.compile("[^\n]+")
_DELIMITERS = "\t|,"
_CELL = {each: re.compile(f'(?:"[^"]{{0,500}}"|[^{each}])*') for each in _DELIMITERS}


def find_in_columns(text: str, cells: Iterable[Range], headings: Sequence[str]) -> Iterator[Match]:
    """`cells` are the ranges of a plain text that hold a table, row after row."""
    cues = [Cues(Plain(heading)) for heading in headings]
    kinds = [_kind_of_heading(each, (0, len(each.text))) for each in cues]
    return _under(text, cells, cycle(kinds))


def find_in_pasted(plain: Plain, texts: Iterable[Range]) -> Iterator[Match]:
    """No heading reaches from one of the texts into the next."""
    with_lines = [(start, end) for start, end in texts if plain.text.find("\n", start, end - 1) >= 0]
    if with_lines:
        cues = Cues(plain)
        for start, end in with_lines:
            lines = [line.span() for line in _LINE.finditer(plain.text, start, end)]
            yield from _in_tables(cues, lines)
            yield from _in_forms(cues, lines)


def _in_tables(cues: Cues, lines: list[Range]) -> Iterator[Match]:
    text, delimiter = cues.text, ""
    kinds: list[str | None] = []
    for line in lines:
        cells = _cells(text, line, delimiter) if kinds else []
        if kinds and len(cells) == len(kinds):
            yield from _under(text, cells, kinds)
        elif cues.first_within(*line):
            delimiter = next((each for each in _DELIMITERS if text.find(each, *line) >= 0), "")
            kinds = (
                [_kind_of_heading(cues, cell) for cell in _cells(text, line, delimiter)] if delimiter else []
            )
            # One heading alone may be a field's name, with other fields below it.
            if sum(map(bool, kinds)) < 2:
                kinds = ["ROLE" if kind == "NAME" else None for kind in kinds] if "NAME" in kinds else []
        elif len(cells) < 2:
            kinds = []


def _in_forms(cues: Cues, lines: list[Range]) -> Iterator[Match]:
    """A field's name and a colon on one line, and its value on the next."""
    for above, line in pairwise(lines):
        if cues.text[above[0] : above[1]].rstrip().endswith(":") and not _kind_of_heading(cues, line):
            yield from _under(cues.text, [line], [_kind_of_heading(cues, above)])


def _cells(text: str, line: Range, delimiter: str) -> list[Range]:
    cells: list[Range] = []
    position, end = line
    while position <= end and (cell := _CELL[delimiter].match(text, position, end)):
        cells.append(cell.span())
        position = cell.end() + 1
    return cells


def _kind_of_heading(cues: Cues, heading: Range) -> str | None:
    """That of the cue that ends it, as in 客户姓名 or 手机号(必填)."""
    position, end = heading
    while end - heading[0] <= _LONGEST_HEADING and (cue := cues.first_within(position, end)):
        if cue.kind in _CELLS and _AFTER_THE_CUE.fullmatch(cues.text, cue.end, end):
            return cue.kind
        position = cue.end
    return None


def _under(text: str, cells: Iterable[Range], kinds: Iterable[str | None]) -> Iterator[Match]:
    for (start, end), kind in zip(cells, kinds, strict=False):
        if not kind:
            continue
        label, form = _CELLS[kind]
        cell = text[start:end].strip().strip(_PADDING)
        if (
            form.fullmatch(cell)
            and not _NO_VALUE.fullmatch(cell)
            and (kind != "ROLE" or looks_like_a_name(cell))
        ):
            first = text.index(cell, start)
            yield Match(first, first + len(cell), label, CUED)
