"""Reading the word lists that make a lexicon."""

import json
import logging
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from zhtag.errors import FileError
from zhtag.text.files import decoded_lines, file_errors
from zhtag_export.corpora.lines import HAN
from zhtag_export.corpora.reader import file_lines
from zhtag_export.recipes.plan import WordList

_SEPARATOR = re.compile(r"[\s,;]+")
# What an exchange adds to a company's name: warnings, share classes and places of registration.
_TICKER_MARKS = re.compile(
    r"^(?:S?\*?ST|X[DR]|DR|[NCS](?=[^\0-\x7f]))|[\s*]|-[A-Z创創]+\d*$|(?<![A-Z])[AB]$|(?<=...)退$"
)

log = logging.getLogger("zhtag")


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


def _strings(value: Any, keys: bool) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([*(value if keys else ()), *value.values()], keys)
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, keys)


def _from_json(lines: Sequence[str], keys: bool) -> Iterator[_Entry]:
    return (_Entry(name, 0, ()) for name in _strings(json.loads("\n".join(lines)), keys))


def _from_names(lines: Sequence[str]) -> Iterator[_Entry]:
    """A type, which counts as the part of speech, and then names."""
    for line in lines:
        if line.strip() and not line.startswith("#"):
            label, *names = line.split()
            yield from (_Entry(name, 0, [label]) for name in names)


def _from_stocks(lines: Sequence[str]) -> Iterator[_Entry]:
    """The Chinese names and aliases of companies, but not of funds or indexes."""
    for _, _, name, _, _, aliases, _, kind, *_ in json.loads("\n".join(lines)):
        for each in (name, *aliases) if kind == "stock" else ():
            bare = _TICKER_MARKS.sub("", unicodedata.normalize("NFKC", each))
            # Notes and warrants are listed as stocks too, and end in a letter or a number.
            if HAN.match(bare[-1:]):
                yield _Entry(bare, 0, ())


def _from_brands(lines: Sequence[str]) -> Iterator[_Entry]:
    """The Chinese names in each line's first column, which may have several, and translations."""
    for line in lines:
        for name in _SEPARATOR.split(line.partition("\t")[0]):
            if HAN.search(name) and name.isalnum():
                yield _Entry(name, 0, ())


_FORMATS: dict[str, Callable[[Sequence[str]], Iterator[_Entry]]] = {
    "lines": _from_lines,
    "json-counts": _from_counts,
    "json-names": partial(_from_json, keys=True),
    "json-values": partial(_from_json, keys=False),
    "names": _from_names,
    "stocks": _from_stocks,
    "brands": _from_brands,
}


def list_words(word_list: WordList, encoding: str) -> list[str]:
    """Those of two characters or more that pass the list's conditions, each once."""
    if word_list.optional and not word_list.file.exists():
        log.warning("going on without the word list %s", word_list.file)
        return []
    lines = _lines(word_list.file, encoding)[word_list.skip :]
    least, below, wanted = word_list.least, word_list.below or float("inf"), set(word_list.pos)
    try:
        words = dict.fromkeys(
            word
            for word, count, pos in _FORMATS[word_list.format](lines)
            if len(word) >= word_list.shortest
            and least <= count < below
            and (not wanted or wanted.intersection(pos))
        )
    except (ValueError, TypeError) as error:
        raise FileError(f"{word_list.file} is not in the format {word_list.format}: {error}") from None
    if not words:
        raise FileError(f"{word_list.file} holds no word of two characters or more for {word_list.kind}")
    return list(words)
