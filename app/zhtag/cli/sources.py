"""What a command reads: files, the files in folders, or standard input."""

import io
import logging
import os
import stat
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zhtag.errors import FileError
from zhtag.text.files import (
    SPREADSHEETS,
    decompressed,
    file_errors,
    plain_name,
    whole_lines,
    without_byte_order_mark,
)

STDIN = Path("-")

log = logging.getLogger("zhtag")


@dataclass(frozen=True)
class Source:
    path: Path
    relative: Path  # To the folder that was named, and without .gz.

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @property
    def suffix(self) -> str:
        return self.relative.suffix.lower()

    def lines(self, encoding: str, newline: str, count: Callable[[int], object]) -> Iterator[str]:
        """With their ends. `count` is told of the bytes as they are read."""
        # Not sys.stdin, whose lock a waiting reader would hold against the interpreter's exit.
        file = sys.stdin.fileno() if self.path == STDIN else self.path
        with file_errors(str(self)), io.BufferedReader(_Counted(file, count)) as stream:
            lines = whole_lines(decompressed(stream, self.path), str(self), encoding, newline)
            yield from without_byte_order_mark(lines)


class _Counted(io.FileIO):
    def __init__(self, file: int | Path, count: Callable[[int], object]) -> None:
        super().__init__(file, closefd=isinstance(file, Path))
        self._count = count

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self._count(size)
        return size


def find_sources(paths: Sequence[Path], suffixes: Collection[str]) -> list[Source]:
    """A folder stands for its files with one of `suffixes`, at any depth, in the order of their names."""
    sources = []
    for path in paths or [STDIN]:
        if path != STDIN and path.is_dir():
            sources += _in_folder(path, suffixes)
            continue
        source = Source(path, Path("stdin" if path == STDIN else plain_name(path).name))
        if path != STDIN and not path.exists():
            raise FileError(f"{path}: No such file or directory")
        if is_output(path):  # Reading it would never end.
            raise FileError(f"{source} is also where the output goes; write to another file")
        sources.append(source)
    return sources


def _in_folder(folder: Path, suffixes: Collection[str]) -> list[Source]:
    wanted: list[Source] = []
    others: list[Source] = []
    for path in sorted(folder.rglob("*")):
        source = Source(path, plain_name(path.relative_to(folder)))
        hidden = any(part.startswith(".") for part in source.relative.parts)
        if path.is_file() and not hidden and not is_output(path):
            (wanted if source.suffix in suffixes else others).append(source)
    kinds = ", ".join(filter(None, suffixes))
    if not wanted:
        advice = "tables are read with --column, and text without"
        if any(source.suffix in SPREADSHEETS for source in others):
            advice = "save its spreadsheets as CSV, and read them with --column"
        raise FileError(f"{folder} holds no {kinds} files; {advice}")
    if others:
        log.warning(
            "Files left out because they are not %s: %d. The first is %s", kinds, len(others), others[0]
        )
    return wanted


def is_output(path: Path) -> bool:
    """Whether standard output goes to this very file. A terminal or a pipe is no file."""
    try:
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
        return stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(sys.stdout.fileno()))
    except OSError:  # There is no such file, or a program has replaced sys.stdout.
        return False
