"""Opening a labelled file, recognising its format and reading it."""

import tarfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from zhtag.errors import FileError
from zhtag.model.manifest import HeadKind
from zhtag.text.files import decoded_lines, file_errors, read_lines, read_text
from zhtag_export.corpora.formats.aishell import read_aishell
from zhtag_export.corpora.formats.brat import annotation_files, read_brat
from zhtag_export.corpora.formats.cmner import read_cmner
from zhtag_export.corpora.formats.conll import read_conll
from zhtag_export.corpora.formats.conllu import read_conllu
from zhtag_export.corpora.formats.fewfc import read_fewfc
from zhtag_export.corpora.formats.finre import read_finre
from zhtag_export.corpora.formats.frames import read_frames
from zhtag_export.corpora.formats.jsonl import read_doccano, read_jsonl
from zhtag_export.corpora.formats.label_studio import read_label_studio
from zhtag_export.corpora.formats.tagged import read_tagged
from zhtag_export.corpora.formats.uner import read_uner
from zhtag_export.corpora.formats.word_pos import read_word_pos
from zhtag_export.corpora.formats.words import read_words
from zhtag_export.corpora.likely_format import likely_formats
from zhtag_export.corpora.notes import Tally
from zhtag_export.corpora.sentence import LineError, Sentence

# Each takes a file's lines and a `Note`.
FORMATS: dict[str, Callable[..., Iterator[Sentence]]] = {
    "words": read_words,
    "word-pos": read_word_pos,
    "tagged": read_tagged,
    "conll": read_conll,
    "conllu": read_conllu,
    "jsonl": read_jsonl,
    "doccano": read_doccano,
    "label-studio": read_label_studio,
    "brat": read_brat,
    "aishell": read_aishell,
    "uner": read_uner,
    "cmner": read_cmner,
    "fewfc": read_fewfc,
    "finre": read_finre,
    "frames": read_frames,
}
TASK_KINDS: dict[str, HeadKind] = {
    "fine": "words",
    "coarse": "words",
    "pos": "classes",
    "ner": "entities",
    "ner_fine": "entities",
}
_CONTENTS: dict[HeadKind, str] = {"words": "words", "classes": "parts of speech", "entities": "entities"}


def file_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """Also of a .gz or .xz file, or of an archive's member, written as clue.tgz/dev.json."""
    if path.parent.suffix != ".tgz":
        return list(read_lines(path, encoding))
    with file_errors(str(path), KeyError, tarfile.TarError), tarfile.open(path.parent) as archive:
        if (member := archive.extractfile(path.name)) is None:
            raise FileError(f"{path} is not a file")
        return list(decoded_lines(member, str(path), encoding))


def recognise(lines: Sequence[str], path: Path) -> str:
    likely = likely_formats(lines)
    if not likely:
        raise FileError(f"{path} holds no sentences")
    if len(likely) > 1 or likely[0] not in FORMATS:
        raise FileError(
            f"{path}: cannot tell the format: it looks like {' or '.join(likely)}; "
            f"if it is labelled, name one of {', '.join(FORMATS)} with --format. "
            "A file with a token on each line needs its tag in the last column"
        )
    return likely[0]


def _check_words(lines: Sequence[str], path: Path) -> None:
    """Any file can be cut at its spaces, so this reader would never object by itself."""
    match likely_formats(lines):
        case ["conll" | "tagged"] if len(lines) < 3:  # 维生素 B could be either.
            pass
        case [other] if other in FORMATS and other != "words":
            raise FileError(f"{path} is in the format {other}, not words; change --format or leave it out")


def _read_file(path: Path, format: str | None, encoding: str, tally: Tally) -> list[Sentence]:
    lines = file_lines(path, encoding)
    if format == "words":
        _check_words(lines, path)
    format = format or recognise(lines, path)
    read = FORMATS[format]
    if format == "brat":
        if not (beside := path.with_suffix(".txt")).is_file():
            raise FileError(f"{path}: brat's annotations need their text, and {beside} is missing")
        read = partial(read, text=read_text(beside, encoding))
    try:
        return [sentence for sentence in read(lines, partial(tally.add, path)) if sentence.text.strip()]
    except LineError as error:
        raise FileError(f"{path}:{error.line}: {error} (read as {format})") from None


def read_corpus(path: Path, format: str | None = None, encoding: str = "utf-8") -> list[Sentence]:
    """A labelled file; for brat, also a folder."""
    if not format and (
        path.is_dir() or (path.suffix in (".ann", ".txt") and path.with_suffix(".ann").is_file())
    ):
        format = "brat"
    tally = Tally()
    files = annotation_files(path) if format == "brat" else [path]
    sentences = [sentence for file in files for sentence in _read_file(file, format, encoding, tally)]
    tally.warn()
    if not sentences:
        raise FileError(f"{path} holds no sentences")
    return sentences


def check_labelled(sentences: Sequence[Sentence], kind: HeadKind, task: str, path: Path) -> None:
    for sentence in sentences:
        if sentence.spans(kind) is None:
            held = " and ".join(
                name for other, name in _CONTENTS.items() if sentence.spans(other) is not None
            )
            raise FileError(
                f"{path}:{sentence.line}: the task {task} needs {_CONTENTS[kind]}, "
                f"which this file does not label; it has {held or 'only text'}"
            )


def check_types(sentences: Sequence[Sentence], types: Iterable[str], path: Path) -> None:
    """A mistyped name in a relabelling would silently turn that type's entities into plain text."""
    present = {span.label for sentence in sentences for span in sentence.entities or ()}
    if absent := [name for name in types if name not in present]:
        raise FileError(
            f"{path} has no entity of the type {absent[0]!r} to relabel; "
            f"it has {', '.join(sorted(present)) or 'none'}"
        )
