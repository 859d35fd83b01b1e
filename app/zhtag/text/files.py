"""Reading users' text files."""

import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from zhtag.errors import FileError, InputError

# Undecodable bytes become surrogates, so that the error can name their line. NUL is the sign of UTF-16.
_UNDECODED = re.compile("[\udc80-\udcff]|\0.\0")
_NOT_TEXT = (".xls", ".xlsx", ".ods", ".doc", ".docx", ".pdf", ".zip", ".scel", ".bin", ".parquet")
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """Without .gz or .xz."""
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def decompressed(stream: IO[bytes], path: Path) -> IO[bytes]:
    decompress = _DECOMPRESSORS.get(path.suffix.lower())
    return decompress(stream) if decompress else stream


@contextmanager
def file_errors(name: str, *others: type[Exception]) -> Iterator[None]:
    """Turns a failure to open, read or decompress into an error that names the file."""
    failures: tuple[type[Exception], ...] = (OSError, EOFError, lzma.LZMAError, zlib.error, *others)
    try:
        yield
    except failures as error:
        raise FileError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def whole_lines(stream: IO[bytes], name: str, encoding: str, newline: str | None) -> Iterator[str]:
    """Lines with their ends, and any byte-order mark. `newline` is as for `open`."""
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"{encoding} is not a known encoding (--encoding, --dictionary-encoding)") from None
    problem = (
        f"not {encoding} text; name the file's encoding (gb18030, big5, utf-16) with --encoding, "
        "or a dictionary's with --dictionary-encoding"
    )
    if name.lower().endswith(_NOT_TEXT):
        problem = "not a text file; save or export it as text or CSV"
    try:
        with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=newline) as lines:
            for number, line in enumerate(lines, 1):
                if _UNDECODED.search(line):
                    raise FileError(f"{name}:{number}: {problem}")
                yield line
    except UnicodeError:
        raise FileError(f"{name}: {problem}") from None


def decoded_lines(stream: IO[bytes], name: str, encoding: str) -> Iterator[str]:
    """Lines without their ends or a byte-order mark."""
    for index, line in enumerate(whole_lines(stream, name, encoding, None)):
        yield line.removeprefix("" if index else "\ufeff").removesuffix("\n")


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    with file_errors(str(path)), path.open("rb") as stream:
        yield from decoded_lines(decompressed(stream, path), str(path), encoding)


def read_text(path: Path, encoding: str) -> str:
    """Every character as it is stored, for offsets that count them."""
    with file_errors(str(path)), path.open("rb") as stream:
        return "".join(whole_lines(decompressed(stream, path), str(path), encoding, ""))
