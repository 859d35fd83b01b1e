"""The files of `--hide`, `--keep` and `--mapping`. Messages name a line, but never quote it."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.rules.dictionary import Entry
from zhtag.tasks.redaction.lists import LONGEST_STRING
from zhtag.tasks.redaction.stand_ins import checked_mapping
from zhtag.text.files import file_errors, read_lines

# A label follows a tab. After Chinese, where it cannot be the rest of a name, a space or comma will do.
_LABELLED = re.compile(
    r"(?P<text>[^\t]+?)(?: *\t\s*|(?<=[一-鿿])[ ,，]+(?=[A-Z_]{2,}$))(?P<label>[^\W\d]\w{0,39})"
)
_CELLS = re.compile(r"\t|[,，;；、](?! )|[一-鿿] +[0-9]{7}")


def read_hide(paths: Sequence[Path] | None, encoding: str = "utf-8") -> list[Entry] | None:
    """A string on each line, and perhaps its label."""
    return [entry for path in paths or () for entry in _entries(path, encoding)] or None


def read_keep(paths: Sequence[Path] | None, encoding: str = "utf-8") -> list[Entry] | None:
    return read_hide(paths, encoding)


def _entries(path: Path, encoding: str) -> Iterator[Entry]:
    for number, line in enumerate(map(str.strip, read_lines(path, encoding)), 1):
        labelled = _LABELLED.fullmatch(line) if len(line) <= 2 * LONGEST_STRING else None
        entry = Entry(labelled["text"], label=labelled["label"]) if labelled else Entry(line)
        if len(entry.text) > LONGEST_STRING:
            raise FileError(f"{path}:{number}: longer than {LONGEST_STRING} characters")
        # A row of a table would match nothing, and all its cells would be left in silence.
        if _CELLS.search(entry.text):
            raise FileError(
                f"{path}:{number}: several cells; write one string a line, and a label after a tab"
            )
        if line:
            yield entry


def read_mapping(path: Path) -> dict[str, str]:
    with file_errors(str(path)):
        stored = path.read_bytes()
    try:
        return checked_mapping(json.loads(stored) if stored.strip() else {})
    except InputError as error:
        raise FileError(f"{path}: {error}") from None
    except (ValueError, RecursionError):
        raise FileError(f"{path}: not the JSON that redact --mapping writes") from None
