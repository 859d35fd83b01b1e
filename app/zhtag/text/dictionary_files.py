"""Dictionary files: jieba's `word [frequency] [pos]`, or columns of text, [frequency,] pos and label."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.text.dictionary import MAX_ENTRY_CHARACTERS, Dictionary, Entry, check_entry
from zhtag.text.files import read_lines

_COLUMN_NAMES = ("text word 词 词语", "frequency freq 词频", "pos 词性", "label 标签")
_HEADINGS = {name: place for place, names in enumerate(_COLUMN_NAMES) for name in names.split()}
_TOP = 5  # Headings may come after a title.
_NUMBER = re.compile(r"\d+(\.\d+)?")
_TAG = re.compile(r"[A-Za-z][\w-]{0,39}", re.ASCII)
# After a Latin word only these pass for a tag, so that "deep learning" stays one entry.
_JIEBA_TAG = re.compile(r"[a-z]{1,2}|nrt|nrfg|eng")
# Nearly every line of a large file, and quick to read.
_USUAL = re.compile(rf"([一-鿿A-Za-z0-9]{{1,{MAX_ENTRY_CHARACTERS}}})(?: [1-9]\d*(?: ([a-z]{{1,4}}))?)?")


def _spaced(line: str) -> list[str]:
    """The columns of a line in jieba's format, whose word may hold spaces."""
    parts = line.split()
    if len(parts) > 2 and _NUMBER.fullmatch(parts[-2]) and _TAG.fullmatch(parts[-1]):
        return [" ".join(parts[:-2]), *parts[-2:]]
    if len(parts) > 1:
        last, latin = parts[-1], parts[-2][-1].isascii()
        if _NUMBER.fullmatch(last) or (last.islower() and (_JIEBA_TAG if latin else _TAG).fullmatch(last)):
            return [" ".join(parts[:-1]), last]
    return [" ".join(parts)]


def _entry(columns: list[str]) -> Entry | None:
    text, *rest = columns
    if rest and _NUMBER.fullmatch(rest[0]) and float(rest.pop(0)) == 0:
        return None  # To jieba, frequency 0 means "never a word".
    if len(rest) > 2 and not rest[0]:
        del rest[0]  # An empty frequency.
    if any(rest[2:]):
        raise InputError("too many columns; they are text, an optional frequency, pos and label")
    pos, label = (*rest, "", "")[:2]
    if pos and not _TAG.fullmatch(pos):
        raise InputError(f"{pos[:40]!r} is neither a frequency nor a part of speech such as nz")
    entry = Entry(text, pos or None, label or None)
    check_entry(entry)
    return entry


def _columns(line: str, table: bool) -> list[str]:
    if "\t" in line and not line.startswith('"'):
        cells = line.split("\t")
    elif "\t" in line or table:
        delimiter = "\t" if "\t" in line else max(",;", key=line.count)
        cells = next(csv.reader([line], delimiter=delimiter), [])
    else:
        return _spaced(line)
    return [cell.strip() for cell in cells]


def _is_heading(columns: list[str]) -> bool:
    places = [_HEADINGS.get(name.lower(), -1) for name in columns if name]
    if len(places) < 2 or -1 in places:
        return False
    if places != sorted(places) or places[0] != 0 or (3 in places and 2 not in places):
        raise InputError("the columns must be text, an optional frequency, pos and label, in that order")
    return True


def read_entries(path: Path, encoding: str) -> Iterator[Entry]:
    table = path.suffix.lower() == ".csv"
    for number, line in enumerate(read_lines(path, encoding), 1):
        if usual := _USUAL.fullmatch(line):
            yield Entry(*usual.groups())
            continue
        try:
            columns = _columns(line, table)
            if any(columns) and not (number <= _TOP and _is_heading(columns)) and (entry := _entry(columns)):
                yield entry
        except (InputError, csv.Error) as error:
            raise FileError(f"{path}:{number}: {error}") from None


def load_dictionary(*paths: str | Path, encoding: str = "utf-8") -> Dictionary:
    """One dictionary of the entries of all the files."""
    return Dictionary(entry for path in paths for entry in read_entries(Path(path), encoding))
