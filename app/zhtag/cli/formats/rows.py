"""What readers give and writers take."""

import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from zhtag.cli.sources import Source
from zhtag.tasks.results import Result


class Row(NamedTuple):
    source: Source
    line: int
    text: str | None  # None for a null, and for a table's headings.
    fields: dict[str, Any]  # With the text.
    kept: str = ""  # The fields as a table's output repeats them.

    def length(self) -> int:
        return len(self.kept or self.text or "")


Batches = Iterable[list[tuple[Row, Result]]]


def emit(pieces: Iterable[bytes]) -> None:
    """Always as UTF-8, and at once, for whoever waits at the end of a pipe."""
    sys.stdout.buffer.write(b"".join(pieces))
    sys.stdout.buffer.flush()
