"""One limit on the memory that clients can tie up by sending or reading slowly."""

from zhtag.service.engine.metrics import Metrics
from zhtag.service.engine.refusals import Refusal

# A connection's own buffers are larger. Leaving these out lets short requests pass when the budget is spent.
FREE_BYTES = 16 * 1024


class Budget:
    def __init__(self, limit: int, metrics: Metrics) -> None:
        self.limit, self.used = limit, 0
        self._gauge = metrics.buffered_bytes

    def add(self, change: int) -> None:
        self.used += change
        self._gauge.set(self.used)


class Claim:
    """The share of the budget that one body or reply holds, until the end of the `with` block."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._size = budget, 0

    def __enter__(self) -> "Claim":
        return self

    def __exit__(self, *_: object) -> None:
        if self._size:
            self._budget.add(-self._size)

    def check(self, size: int) -> None:
        """An unused budget takes any size, so that nothing within the other limits is refused for ever."""
        others, limit = self._budget.used - self._size, self._budget.limit
        if size > FREE_BYTES and others and others + size > limit:
            raise Refusal(
                "busy",
                f"other bodies and replies hold {others:,} bytes, this one needs {size:,}, "
                f"and the limit is {limit:,} (--max-buffered-bytes)",
            )

    def grow_to(self, size: int) -> None:
        if size > FREE_BYTES:
            self.check(size)
            self._budget.add(size - self._size)
            self._size = size
