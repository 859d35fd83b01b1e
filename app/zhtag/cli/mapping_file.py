"""The file of `redact --mapping`, which holds each stand-in before any text with it is written."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from zhtag.cli.sources import is_output
from zhtag.errors import FileError
from zhtag.tasks.redaction.files import read_mapping
from zhtag.text.files import file_errors

_OWNER_ONLY = 0o600


class MappingFile:
    """One JSON object. New pairs go in before its last brace, so nothing earlier is ever written again."""

    def __init__(self, path: Path, file: FileIO) -> None:
        self._path, self._file = path, file
        content = file.readall()
        if content.strip():
            self.pairs = read_mapping(path)
            if b"\0" in content:  # JSON may also be UTF-16.
                raise FileError(f"{path}: not UTF-8, so it cannot be added to; save it as UTF-8")
            self._end = len(content.rstrip().removesuffix(b"}").rstrip())
        else:
            self.pairs = {}
            self._end = len(b"{")
            self._write_from(0, b"{\n}\n")
        path.chmod(_OWNER_ONLY)

    def add(self, pairs: Mapping[str, str]) -> None:
        new = {stand_in: value for stand_in, value in pairs.items() if stand_in not in self.pairs}
        if not new:
            return
        members = json.dumps(new, ensure_ascii=False, indent=2).removeprefix("{").removesuffix("\n}")
        addition = (f",{members}" if self.pairs else members).encode()
        with file_errors(str(self._path)):
            try:
                self._write_from(self._end, addition + b"\n}\n")
            except BaseException:  # As on a full disk. The file is left as it was.
                self._write_from(self._end, b"}")
                raise
        self._end += len(addition)
        self.pairs |= new

    def _write_from(self, offset: int, content: bytes) -> None:
        self._file.seek(offset)
        while content:
            content = content[self._file.write(content) :]
        self._file.truncate()
        os.fsync(self._file.fileno())


@contextmanager
def open_mapping(path: Path) -> Iterator[MappingFile]:
    if is_output(path):
        raise FileError(f"{path} is also where the output goes; keep the mapping in a file of its own")
    if path.exists() and not path.is_file():
        raise FileError(f"{path} is not a file, so it cannot keep the mapping")
    with file_errors(str(path)):
        file = FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, _OWNER_ONLY))
    with file:
        with file_errors(str(path)):
            _lock(path, file)
            mapping = MappingFile(path, file)
        yield mapping


def _lock(path: Path, file: FileIO) -> None:
    """Two runs at once would give one stand-in to two people."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FileError(f"{path} is in use by another run; wait for it, or name another file") from None
