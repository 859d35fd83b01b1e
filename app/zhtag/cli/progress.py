"""A progress bar, on a terminal that the results do not go to."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from zhtag.cli.sources import STDIN, Source


def _ignore(_: int) -> None:
    pass


class Progress(NamedTuple):
    count_bytes: Callable[[int], object] = _ignore
    count_rows: Callable[[int], object] = _ignore


@contextmanager
def progress_of(sources: Sequence[Source]) -> Iterator[Progress]:
    """It shows bytes where their total is known, and else lines."""
    if sys.stdout.isatty() or not sys.stderr.isatty():
        yield Progress()
        return

    from tqdm import tqdm  # Slow to import.

    paths = [source.path for source in sources]
    if all(path != STDIN and path.is_file() for path in paths):
        with tqdm(total=sum(path.stat().st_size for path in paths), unit="B", unit_scale=True) as bar:
            yield Progress(count_bytes=bar.update)
    else:
        with tqdm(unit=" lines") as bar:
            yield Progress(count_rows=bar.update)
