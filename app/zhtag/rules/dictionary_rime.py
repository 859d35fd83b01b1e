"""The dictionaries of the input method Rime. Only their words are of use: the rest is for typing them."""

import logging
import re
from pathlib import Path

from zhtag.errors import FileError
from zhtag.rules.dictionary import Entry
from zhtag.rules.dictionary_rows import NumberedLines
from zhtag.text.files import plain_name

_HEADER_START, _HEADER_END = "---", "..."
_NO_MORE_COMMENTS = "# no comment"  # After this line, a word may begin with #.
# A row of a *.userdb.txt has the code, the word, and figures of which c is the count of uses.
_SNAPSHOT_ROW = re.compile(r"[^\t]*\t(?P<word>[^\t]*)\tc=(?P<count>-?\d+)\b.*")

log = logging.getLogger("zhtag.dictionary")


def is_rime(path: Path, lines: NumberedLines) -> bool:
    top = [line.rstrip() for _, line in lines[:100] if not line.startswith("#")]
    first = top[0] if top else ""
    return (
        plain_name(path).name.lower().endswith((".yaml", ".yml", ".userdb.txt"))
        or lines[0][1].startswith("# Rime ")
        or (first == _HEADER_START and _HEADER_END in top)
        or bool(_SNAPSHOT_ROW.fullmatch(first))
    )


class RimeFile:
    heading_line = 0

    def __init__(self, path: Path, lines: NumberedLines) -> None:
        texts = [line.rstrip() for _, line in lines]
        start = texts.index(_HEADER_END) + 1 if _HEADER_END in texts else 0
        needs_header = plain_name(path).suffix.lower() in (".yaml", ".yml") or _HEADER_START in texts
        if needs_header and not start:
            raise FileError(
                f"{path}: not a Rime dictionary, whose YAML header ends with a line of three dots"
            )
        self._column = _text_column(texts[:start], f"{path}:{lines[0][0]}") if start else 0
        last_comment = texts.index(_NO_MORE_COMMENTS) if _NO_MORE_COMMENTS in texts else len(texts)
        self.rows = [
            lines[at] for at in range(start, len(lines)) if at > last_comment or not texts[at].startswith("#")
        ]

    def rule(self, line: str) -> Entry | None:
        """None for a word that the user deleted, which Rime keeps with a negative count."""
        if snapshot := _SNAPSHOT_ROW.fullmatch(line):
            return None if snapshot["count"].startswith("-") else Entry(snapshot["word"].strip())
        cells = line.split("\t")
        return Entry(cells[self._column].strip() if self._column < len(cells) else "")


def _text_column(header_lines: list[str], place: str) -> int:
    import yaml  # Slow to import, and seldom needed.

    try:
        header = yaml.safe_load("\n".join(header_lines).expandtabs(2)) or {}
        column = list(header.get("columns") or ["text"]).index("text")
    except (yaml.YAMLError, AttributeError, TypeError, ValueError, RecursionError):
        raise FileError(f"{place}: the header is not YAML, or its columns lack text") from None
    if header.get("import_tables"):
        log.warning("%s: import_tables is not followed; name each of those files too", place)
    return column
