"""Tasks with predictions, for Label Studio's template for named entities."""

import json
from collections.abc import Iterator
from typing import Any

from zhtag.cli.formats.json_table import text_in
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.tasks.results import Recognition, Result


def read_tasks(source: Source, lines: Iterator[str], column: str) -> Iterator[Row]:
    """An export. A row's fields are the whole task."""
    try:
        tasks = [(task, dict(task["data"])) for task in json.loads("".join(lines))]
    except json.JSONDecodeError as error:
        raise FileError(f"{source}:{error.lineno}: not JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise FileError(
            f"{source}: expected Label Studio's JSON export, an array of tasks with `data`"
        ) from None
    for number, (task, data) in enumerate(tasks, 1):
        if (text := text_in(data, column, f"{source}: task {number}")) is None:
            raise FileError(
                f"{source}: task {number} has no text in {column!r} (--column); it has {list(data)}"
            )
        yield Row(source, number, text, task)


def with_prediction(task: dict[str, Any], result: Result, model: str) -> bytes:
    assert isinstance(result, Recognition)
    regions = [
        {
            "id": f"zhtag{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "score": entity.score,
            "value": {
                "start": entity.start,
                "end": entity.end,
                "text": entity.text,
                "labels": [entity.label],
            },
        }
        for number, entity in enumerate(result.entities, 1)
    ]
    # The least sure entity's score, by which Label Studio can put doubtful tasks first.
    score = min((entity.score for entity in result.entities), default=1.0)
    # An export may name earlier predictions only by their ids, which cannot be imported.
    earlier = [each for each in task.get("predictions") or () if isinstance(each, dict)]
    predictions = [*earlier, {"model_version": model, "score": score, "result": regions}]
    return json.dumps(task | {"predictions": predictions}, ensure_ascii=False).encode(
        errors="backslashreplace"
    )


def write_tasks(batches: Batches, model: str) -> None:
    """One JSON array, with a task on each line."""
    before = b"[\n"
    for batch in batches:
        tasks = [
            with_prediction({"data": row.fields}, result, model)
            for row, result in batch
            if (row.text or "").strip()
        ]
        if tasks:
            emit([before, b",\n".join(tasks)])
            before = b",\n"
    emit([b"\n]\n" if before == b",\n" else b"[]\n"])
