"""Reading the word lists that make a lexicon."""

import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zhtag.errors import FileError
from zhtag.text.files import decoded_lines, file_errors
from zhtag_export.corpora.reader import file_lines
from zhtag_export.recipes.plan import WordList

_SEPARATOR = re.compile(r"[\s,;]+")


class _Entry(NamedTuple):
    word: str
    count_of: int
    pos: Sequence[str]


def _lines(path: Path, encoding: str) -> list[str]:
    if path.parent.suffix != ".zip":
        return file_lines(path, encoding)
    with file_errors(str(path), KeyError, zipfile.BadZipFile), zipfile.ZipFile(path.parent) as archive:
        return list(decoded_lines(archive.open(path.name), str(path), encoding))


def _from_lines(lines: Sequence[str]) -> Iterator[_Entry]:
    """A word, then counts and parts of speech in any order, as jieba, HanLP and THUOCL write them."""
    for line in lines:
        word, *rest = _SEPARATOR.split(line.strip())
        yield _Entry(word.strip('"'), sum(int(each) for each in rest if each.isdecimal()), rest)


def _from_counts(lines: Sequence[str]) -> Iterator[_Entry]:
    for line in filter(str.strip, lines):
        word, count = json.loads(line)
        yield _Entry(str(word), int(count), ())


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(each)


def _from_names(lines: Sequence[str]) -> Iterator[_Entry]:
    return (_Entry(name, 0, ()) for name in _strings(json.loads("\n".join(lines))))


_FORMATS = {"lines": _from_lines, "json-counts": _from_counts, "json-names": _from_names}


def list_words(word_list: WordList, encoding: str) -> list[str]:
    """Those of two characters or more that pass the list's conditions, each once."""
    lines = _lines(word_list.file, encoding)[word_list.skip :]
    least, below, wanted = word_list.least, word_list.below or float("inf"), set(word_list.pos)
    try:
        words = dict.fromkeys(
            word
            for word, count, pos in _FORMATS[word_list.format](lines)
            if len(word) > 1 and least <= count < below and (not wanted or wanted.intersection(pos))
        )
    except (ValueError, TypeError) as error:
        raise FileError(f"{word_list.file} is not in the format {word_list.format}: {error}") from None
    if not words:
        raise FileError(f"{word_list.file} holds no word of two characters or more for {word_list.kind}")
    return list(words)
