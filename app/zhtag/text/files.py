"""Reading users' text files."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from zhtag.errors import FileError, InputError

MAX_LINE = 2**24  # Characters.
MAX_JSON_LINE = 2**27  # A .json file is often one line, however much it holds.
SPREADSHEETS = (".xls", ".xlsx", ".xlsm", ".ods", ".et", ".numbers")
SAVE_AS_CSV = "not a text file; save or export it as CSV in UTF-8, or as plain text"

# Undecodable bytes become surrogates, so that the error can name their line. NUL is the sign of UTF-16.
_UNDECODED = re.compile("[\udc80-\udcff]|\0.\0")
_NOT_TEXT = (*SPREADSHEETS, ".doc", ".docx", ".pdf", ".zip", ".scel", ".bin", ".parquet")
_ZIP = "PK\x03\x04"  # How an .xlsx begins, whatever it is named.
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
        lines = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=newline)
    except LookupError:
        raise InputError(f"{encoding} is not a known encoding (--encoding, --dictionary-encoding)") from None
    limit = MAX_JSON_LINE if name.lower().endswith((".json", ".json.gz", ".json.xz")) else MAX_LINE
    read_line = partial(lines.readline, limit + len("\ufeff\r\n"))
    try:
        with lines:
            for number, line in enumerate(iter(read_line, ""), 1):
                if _UNDECODED.search(line):
                    raise FileError(f"{name}:{number}: {_why_undecoded(name, encoding, line)}")
                if len(line) > limit and len(_bare(line)) > limit:
                    raise FileError(f"{name}:{number}: the line has over {limit:,} characters; break it up")
                yield line
    except UnicodeError:
        raise FileError(f"{name}: {_why_undecoded(name, encoding)}") from None


def _bare(line: str) -> str:
    return line.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")


def _why_undecoded(name: str, encoding: str, line: str = "") -> str:
    if name.lower().endswith(_NOT_TEXT) or line.startswith(_ZIP):
        return SAVE_AS_CSV
    return (
        f"not {encoding} text; name the file's encoding (gb18030, big5, utf-16) with --encoding, "
        "or a dictionary's with --dictionary-encoding"
    )


def without_byte_order_mark(lines: Iterator[str]) -> Iterator[str]:
    if first := next(lines, "").removeprefix("\ufeff"):
        yield first
    yield from lines


def decoded_lines(stream: IO[bytes], name: str, encoding: str) -> Iterator[str]:
    """Lines without their ends or a byte-order mark."""
    for line in without_byte_order_mark(whole_lines(stream, name, encoding, None)):
        yield line.removesuffix("\n")


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The file's lines, without their ends or a byte-order mark. It may be .gz or .xz."""
    with file_errors(str(path)), path.open("rb") as stream:
        yield from decoded_lines(decompressed(stream, path), str(path), encoding)


def read_text(path: Path, encoding: str) -> str:
    """Every character as it is stored, for offsets that count them."""
    with file_errors(str(path)), path.open("rb") as stream:
        return "".join(whole_lines(decompressed(stream, path), str(path), encoding, ""))
