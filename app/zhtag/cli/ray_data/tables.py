"""Tagging a column of an Arrow table."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from zhtag.cli.streaming import result_fields
from zhtag.errors import InputError
from zhtag.model.manifest import Precision
from zhtag.tagger import Tagger
from zhtag.tasks.task import Task

_ENTITY = {
    "text": pa.string(),
    "label": pa.string(),
    "start": pa.int64(),
    "end": pa.int64(),
    "score": pa.float64(),
}
# Stated, since Arrow cannot infer a type from a block that has no entity.
_TYPES = {
    "words": pa.list_(pa.string()),
    "spans": pa.list_(pa.list_(pa.int64())),
    "pos": pa.list_(pa.string()),
    "tags": pa.list_(pa.string()),
    "terms": pa.list_(pa.string()),
    "entities": pa.list_(pa.struct(_ENTITY)),
}
_TYPES_WITH_VALUES = _TYPES | {"entities": pa.list_(pa.struct(_ENTITY | {"value": pa.string()}))}


def check_columns(schema: pa.Schema, column: str, added: list[str]) -> None:
    if column not in schema.names:
        raise InputError(f"the data has no column {column!r}; it has {', '.join(schema.names)} (--column)")
    if not str(schema.field(column).type).endswith(("string", "string_view", "null")):
        raise InputError(f"the column {column!r} holds {schema.field(column).type}, not text")
    if clashes := [name for name in added if name in schema.names]:
        raise InputError(f"the data already has a column {clashes[0]!r}, which the results would replace")


class TableTagger:
    """For Ray Data's `map_batches`: adds a column for each field of the results. A null text gives nulls."""

    def __init__(
        self,
        task: Task[Any],
        column: str = "text",
        model: str | Path | None = None,
        device: str = "auto",
        precision: Precision | None = None,
        threads: int = 1,
    ) -> None:
        self._task, self._column = task, column
        self._tagger = Tagger.load(model, device, precision=precision, threads=threads)
        self._fields = result_fields(self._tagger, task)
        self._types = _TYPES_WITH_VALUES if "values" in getattr(task, "schema", ()) else _TYPES

    def __call__(self, table: pa.Table) -> pa.Table:
        check_columns(table.schema, self._column, self._fields)
        texts = table[self._column].to_pylist()
        results = self._tagger.run([text or "" for text in texts], self._task)
        for name in self._fields:
            values: list[Any] = [getattr(result, name) for result in results]
            if name == "entities":
                values = [list(map(vars, entities)) for entities in values]
            values = [None if text is None else value for text, value in zip(texts, values, strict=True)]
            table = table.append_column(name, pa.array(values, self._types[name]))
        return table
