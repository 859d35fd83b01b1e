"""Where results go in a table: into new columns, or in the place of their texts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from zhtag.errors import FileError


@dataclass(frozen=True)
class Columns:
    named: Sequence[str]  # Those whose texts are read.
    fields: dict[str, str] = field(default_factory=dict)  # For each new column, the result's field.
    in_place: bool = False  # Each result's `text` replaces its cell.

    @cached_property
    def added(self) -> list[str]:
        """With several named columns, each has its own new ones, such as `title_words`."""
        if len(self.named) == 1:
            return list(self.fields)
        return [f"{column}_{name}" for column in self.named for name in self.fields]

    def without(self, name: str) -> Self:
        return replace(self, fields={each: self.fields[each] for each in self.fields if each != name})

    def added_values(self, texts: Sequence[str | None], results: Sequence[Any]) -> list[Any]:
        """In the order of `added`. A null text has null results."""
        return [
            None if text is None else getattr(result, name)
            for text, result in zip(texts, results, strict=True)
            for name in self.fields.values()
        ]

    def check_no_clash(self, present: Collection[str], place: str) -> None:
        for name in self.added:
            if name in present:
                raise FileError(f"{place}: the table already has {name!r}, which the results would replace")
