"""The task `split`."""

from dataclasses import dataclass
from typing import Any, ClassVar

from zhtag.tasks.task import Task


@dataclass
class Pieces:
    text: str


@dataclass(frozen=True, kw_only=True)
class SplitText(Task[Pieces]):
    """Not built yet."""

    name = "split"
    result = Pieces
    example: ClassVar[dict[str, Any]] = {"text": "下雨了"}
    example_reply: ClassVar[dict[str, Any]] = {}
