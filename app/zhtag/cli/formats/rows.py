"""What readers give and writers take."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from zhtag.cli.sources import Source


class Row(NamedTuple):
    source: Source
    line: int
    texts: Sequence[str | None]  # One for each named column, or the line. None is JSON's null.
    fields: dict[str, Any]  # All of them, by name.
    written: Any = None  # What the table's writer needs in order to repeat the row.
    size: int = 0  # Characters that it holds in memory.

    @property
    def text(self) -> str:
        """For a row that has only one."""
        return self.texts[0] or ""


Answered = tuple[Row, Sequence[Any]]  # With a result for each of the row's texts.
Batches = Iterable[list[Answered]]


def emit(pieces: Iterable[bytes]) -> None:
    """Always as UTF-8, and at once, for whoever waits at the end of a pipe."""
    sys.stdout.buffer.write(b"".join(pieces))
    sys.stdout.buffer.flush()
