"""Grouping lines as they arrive, so that a file is batched and a slow pipe is answered at once."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Line = TypeVar("Line")


def chunks(
    lines: Iterable[Line], characters: int, length: Callable[[Any], int] = len
) -> Iterator[list[Line]]:
    """Whatever has been read since the last chunk, up to about `characters`.

    An error in reading is raised after the lines before it have been given out.
    """
    changed = threading.Condition()
    pending: list[Line] = []
    size = 0
    ended: list[Exception | None] = []

    def read() -> None:
        nonlocal size
        failure = None
        try:
            for line in lines:
                with changed:
                    while size >= characters:
                        changed.wait()
                    pending.append(line)
                    size += length(line) + 1
                    changed.notify()
        except Exception as error:
            failure = error
        with changed:
            ended.append(failure)
            changed.notify()

    threading.Thread(target=read, name="reader", daemon=True).start()
    while True:
        with changed:
            changed.wait_for(lambda: pending or ended)
            chunk, size = pending.copy(), 0
            pending.clear()
            changed.notify()
        if chunk:
            yield chunk
        elif ended[0]:
            raise ended[0]
        else:
            return
