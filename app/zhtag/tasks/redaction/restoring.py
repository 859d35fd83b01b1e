"""The task `restore`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.options import Option
from zhtag.tasks.redaction.stand_ins import STAND_IN, checked_mapping, key_of
from zhtag.tasks.task import Task

# Many stand-ins for one long value would make a reply of gigabytes. A call may pass one of these, not both.
_MOST_ADDED, _MOST_ADDED_FOR_A_CHARACTER = 2_000_000, 20


@dataclass
class Restoration:
    """One text with its stand-ins put back."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Restore(Task[Restoration]):
    """Puts back what `redact` replaced in the mode `pseudonym`. A stand-in that `mapping` lacks stays."""

    name = "restore"
    result = Restoration
    example: ClassVar[dict[str, Any]] = {"text": "请告诉[PER_1]", "mapping": {"[PER_1]": "王小明"}}
    example_reply: ClassVar[dict[str, Any]] = {"text": "请告诉王小明"}
    texts_are_independent = False  # A joined request's texts would count against another's limit.

    mapping: Annotated[
        Mapping[str, str] | None,
        Option("The one that `redact` gave. It is required.", json=dict[str, Any] | None, as_flag=False),
    ] = field(default=None, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.mapping is None:
            raise InputError("restore needs the mapping that redact gave in the mode pseudonym")
        self.settle("mapping", checked_mapping(self.mapping))

    def answer(self, model: Model, job: Job) -> list[Restoration]:
        return list(map(Restoration, self.restored(job.document.texts)))

    def restored(self, texts: Sequence[str]) -> list[str]:
        mapping = self.mapping or {}

        def original(stand_in: re.Match[str]) -> str:
            return mapping.get(key_of(stand_in), stand_in[0])

        added = sum(len(original(stand_in)) for text in texts for stand_in in STAND_IN.finditer(text))
        most = max(_MOST_ADDED, _MOST_ADDED_FOR_A_CHARACTER * sum(map(len, texts)))
        if added > most:
            raise InputError(f"restoring would add {added:,} characters, and the limit is {most:,}")
        return [STAND_IN.sub(original, text) for text in texts]
