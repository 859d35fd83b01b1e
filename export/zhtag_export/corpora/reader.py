"""Opening a labelled file, recognising its format and reading it."""

import gzip
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import IO, cast

from zhtag.errors import FileError
from zhtag.model.manifest import HeadKind
from zhtag.text.files import decoded_lines
from zhtag_export.corpora.column_formats import (
    CONLLU_ROW,
    UNER_ROW,
    read_conll,
    read_conllu,
    read_uner,
    token_and_tag,
)
from zhtag_export.corpora.json_formats import read_jsonl
from zhtag_export.corpora.line_formats import (
    AISHELL,
    TAGGED,
    WORD_POS,
    read_aishell,
    read_tagged,
    read_word_pos,
    read_words,
)
from zhtag_export.corpora.sentence import LineError, Sentence
from zhtag_export.corpora.tags import TAG

FORMATS: dict[str, Callable[[Sequence[str]], Iterator[Sentence]]] = {
    "words": read_words,
    "word-pos": read_word_pos,
    "tagged": read_tagged,
    "conll": read_conll,
    "conllu": read_conllu,
    "jsonl": read_jsonl,
    "aishell": read_aishell,
    "uner": read_uner,
}
TASK_KINDS: dict[str, HeadKind] = {
    "fine": "words",
    "coarse": "words",
    "pos": "classes",
    "ner": "entities",
    "ner_fine": "entities",
}
_STRAY_TAG = re.compile(r'"?(O|[BIMES]-.+|[bmes]+|[BMES]+)"?')
_JSON = re.compile(r'\s*\[?\s*\{\s*"|\s*[][{}],?\s*$|\s*"\w+":')


def file_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """Also of a .gz or .xz file, or of an archive's member, written as clue.tgz/dev.json."""
    try:
        with ExitStack() as stack:
            stream: object
            if path.parent.suffix == ".tgz":
                stream = stack.enter_context(tarfile.open(path.parent)).extractfile(path.name)
            else:
                openers: dict[str, Callable[[Path, str], object]] = {".gz": gzip.open, ".xz": lzma.open}
                stream = openers.get(path.suffix, open)(path, "rb")
            return list(decoded_lines(cast(IO[bytes], stream), str(path), encoding))
    except (OSError, EOFError, KeyError, lzma.LZMAError, tarfile.TarError, zlib.error) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _looks_like(line: str) -> str:
    tokens = line.split()
    if _JSON.match(line):
        return "jsonl"
    if CONLLU_ROW.fullmatch(line):
        return "conllu"
    if UNER_ROW.fullmatch(line):
        return "uner"
    if AISHELL.fullmatch(line):
        return "aishell"
    if (tagged := TAGGED.fullmatch(line)) and len(tagged[2]) > 1:
        return "tagged"
    if (row := token_and_tag(line)) and TAG.fullmatch(row[1]) and len(tokens) <= 5:
        return "conll"
    if sum(bool(WORD_POS.fullmatch(token)) for token in tokens) > len(tokens) / 2:
        return "word-pos"
    if len(tokens) <= 5 and any(_STRAY_TAG.fullmatch(token) for token in tokens):
        return "columns whose last is not the tag"
    if len(tokens) == 2 and tokens[1].isascii() and tokens[1][0].isalpha():
        return "conll with unknown tags"
    return "words" if len(tokens) > 1 else "unlabelled text"


def recognise(lines: Sequence[str], path: Path) -> str:
    telling = (line for line in lines if line.strip(",; \t\u3000") and not line.startswith("#"))
    votes = [_looks_like(line) for line in islice(telling, 500)]
    if not votes:
        raise FileError(f"{path} holds no sentences")
    first, *others = sorted(set(votes), key=lambda name: (-votes.count(name), name))
    # A line of one word is at home in `words`, and one of a single character in `tagged`.
    harmless = {"words": "unlabelled text", "tagged": "conll", "conll": "conll with unknown tags"}.get(first)
    rivals = [name for name in others if name != harmless and votes.count(name) > max(len(votes) / 4, 1)]
    if rivals or first not in FORMATS:
        raise FileError(
            f"{path}: cannot tell the format: it looks like {' or '.join([first, *rivals])}; "
            f"if it is labelled, name one of {', '.join(FORMATS)} with --format"
        )
    return first


def read_corpus(path: Path, format: str | None = None, encoding: str = "utf-8") -> list[Sentence]:
    lines = file_lines(path, encoding)
    format = format or recognise(lines, path)
    try:
        sentences = [sentence for sentence in FORMATS[format](lines) if sentence.text.strip()]
    except LineError as error:
        raise FileError(f"{path}:{error.line}: {error} (read as {format})") from None
    if not sentences:
        raise FileError(f"{path} holds no sentences")
    return sentences


def check_labelled(sentences: Sequence[Sentence], kind: HeadKind, task: str, path: Path) -> None:
    for sentence in sentences:
        if sentence.spans(kind) is None:
            what = "parts of speech" if kind == "classes" else kind
            raise FileError(
                f"{path}:{sentence.line}: the task {task} needs {what}, which this file does not label"
            )


def check_types(sentences: Sequence[Sentence], types: Iterable[str], path: Path) -> None:
    """A mistyped name in a relabelling would silently turn that type's entities into plain text."""
    present = {span.label for sentence in sentences for span in sentence.entities or ()}
    if absent := [name for name in types if name not in present]:
        raise FileError(
            f"{path} has no entity of the type {absent[0]!r} to relabel; "
            f"it has {', '.join(sorted(present)) or 'none'}"
        )
