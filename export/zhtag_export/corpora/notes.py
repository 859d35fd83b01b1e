"""Telling the user what a reader left out or had to assume."""

import logging
from collections import Counter
from collections.abc import Callable
from pathlib import Path

# Takes a line, the kind of thing that happened there, and this instance of it.
Note = Callable[[int, str, str], None]

log = logging.getLogger("zhtag")


def warn(line: int, kind: str, detail: str) -> None:
    log.warning("%s: line %d: %s", kind, line, detail)


class Tally:
    """One warning for each kind, with its count and its first instance."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, tuple[Path, int, str]] = {}

    def add(self, path: Path, line: int, kind: str, detail: str) -> None:
        self._counts[kind] += 1
        self._first.setdefault(kind, (path, line, detail))

    def warn(self) -> None:
        for kind, (path, line, detail) in self._first.items():
            log.warning(
                "%s: %d. The first is in %s, line %d: %s", kind, self._counts[kind], path, line, detail
            )
