"""Letting the event loop go before the model, so that health checks and refusals stay prompt under load."""

import os
import sys


def give_way(niceness: int) -> None:
    """Lowers the priority of this thread and of those it starts. Only Linux has one for each thread."""
    if sys.platform == "linux":
        os.nice(niceness)
