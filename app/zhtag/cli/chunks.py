"""Grouping rows as they arrive, so that a file is batched and a slow pipe is answered at once."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")


def chunks(
    items: Iterable[Item], characters: int, size_of: Callable[[Any], int] = len
) -> Iterator[list[Item]]:
    """Whatever has been read since the last chunk, up to about `characters`.

    An error in reading is raised after the items before it have been given out.
    """
    changed = threading.Condition()
    pending: list[Item] = []
    size = 0
    has_ended = False
    failure: Exception | None = None

    def read() -> None:
        nonlocal size, has_ended, failure
        try:
            for item in items:
                with changed:
                    while size >= characters:
                        changed.wait()
                    pending.append(item)
                    size += size_of(item) + 1  # Even empty lines fill a chunk.
                    changed.notify()
        except Exception as error:
            failure = error
        with changed:
            has_ended = True
            changed.notify()

    threading.Thread(target=read, name="reader", daemon=True).start()
    while True:
        with changed:
            changed.wait_for(lambda: pending or has_ended)
            chunk, size = pending.copy(), 0
            pending.clear()
            changed.notify()
        if chunk:
            yield chunk
        elif failure:
            raise failure
        else:
            return
