"""Reading users' text files."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from zhtag.errors import FileError, InputError

# Undecodable bytes become surrogates, so that the error can name their line. NUL is the sign of UTF-16.
_UNDECODED = re.compile("[\udc80-\udcff]|\0.\0")


def decoded_lines(stream: IO[bytes], name: str, encoding: str) -> Iterator[str]:
    """Lines without their ends or a byte-order mark."""
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known encoding") from None
    problem = f"not {encoding} text; name the file's encoding with --encoding (gb18030, big5, utf-16)"
    try:
        with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as lines:
            for number, line in enumerate(lines, 1):
                if _UNDECODED.search(line):
                    raise FileError(f"{name}:{number}: {problem}")
                yield line.removeprefix("\ufeff" if number == 1 else "").removesuffix("\n")
    except UnicodeError:
        raise FileError(f"{name}: {problem}") from None


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    try:
        with path.open("rb") as stream:
            yield from decoded_lines(stream, str(path), encoding)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None
