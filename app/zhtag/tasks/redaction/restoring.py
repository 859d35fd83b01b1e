"""The task `restore`."""

from dataclasses import dataclass
from typing import Any, ClassVar

from zhtag.tasks.task import Task


@dataclass
class Restoration:
    text: str


@dataclass(frozen=True, kw_only=True)
class Restore(Task[Restoration]):
    """Not built yet."""

    name = "restore"
    result = Restoration
    example: ClassVar[dict[str, Any]] = {"text": "下雨了"}
    example_reply: ClassVar[dict[str, Any]] = {}
