"""The task `keywords`."""

from dataclasses import dataclass
from typing import Any, ClassVar

from zhtag.tasks.task import Task


@dataclass
class Keywords:
    text: str


@dataclass(frozen=True, kw_only=True)
class FindKeywords(Task[Keywords]):
    """Not built yet."""

    name = "keywords"
    result = Keywords
    example: ClassVar[dict[str, Any]] = {"text": "下雨了"}
    example_reply: ClassVar[dict[str, Any]] = {}
