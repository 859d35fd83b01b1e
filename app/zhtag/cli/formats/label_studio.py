"""Label Studio's tasks, with predictions."""

import json
import logging
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from zhtag.cli.formats.json_table import text_in
from zhtag.cli.formats.rows import Batches, Row, emit
from zhtag.cli.sources import Source
from zhtag.errors import FileError
from zhtag.tasks.results import Entity

log = logging.getLogger("zhtag")


class Control(NamedTuple):
    """The `name` and `toName` of a project's <Labels>. Label Studio shows no region that names others."""

    from_name: str
    to_name: str


def control_or_default(from_name: str | None, to_name: str | None) -> Control:
    """The defaults are those of Label Studio's template for named entities."""
    return Control(from_name or "label", to_name or "text")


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
        text = text_in(data, column, f"{source}: task {number}")
        if text is None:
            raise FileError(f"{source}: task {number} has no text in {column!r} (--column)")
        yield Row(source, number, [text], task, size=len(text))


def project_control(
    source: Source, rows: Sequence[Row], from_name: str | None, to_name: str | None
) -> Control:
    """The control that has marked these texts so far, among those with the names that the user gave."""
    if from_name and to_name:
        return Control(from_name, to_name)
    for kind in ("annotations", "completions", "drafts", "predictions"):  # People's work is the surest.
        used = {control for row in rows for control in _controls(row, kind)}
        fitting = [
            each for each in used if from_name in (None, each.from_name) and to_name in (None, each.to_name)
        ]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            names = ", ".join(f"{each.from_name!r} on {each.to_name!r}" for each in sorted(fitting))
            raise FileError(f"{source}: the controls are {names}; choose with --from-name and --to-name")
    control = control_or_default(from_name, to_name)
    log.warning(
        "%s has no marked span that shows the project's control. Unless it is <Labels name=%r toName=%r>, "
        "give its names with --from-name and --to-name",
        source,
        *control,
    )
    return control


def _controls(row: Row, kind: str) -> Iterator[Control]:
    """Those of the task's regions, but for any that quote another of its texts."""
    for answer in _objects(row.fields.get(kind)):
        for region in _objects(answer.get("result")):
            match region:
                case {"type": "labels", "from_name": str(name), "to_name": str(target), "value": dict(value)}:
                    if str(value.get("text", "")) in row.text:
                        yield Control(name, target)


def _objects(listed: object) -> list[dict[str, Any]]:
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def with_prediction(task: dict[str, Any], entities: Sequence[Entity], model: str, control: Control) -> bytes:
    regions = [
        {
            "id": f"zhtag{number}",
            "from_name": control.from_name,
            "to_name": control.to_name,
            "type": "labels",
            "score": entity.score,
            "value": {
                "start": entity.start,
                "end": entity.end,
                "text": entity.text,
                "labels": [entity.label],
            },
        }
        for number, entity in enumerate(entities, 1)
    ]
    # The least sure entity's score, by which Label Studio can put doubtful tasks first.
    score = min((entity.score for entity in entities), default=1.0)
    # An export may name earlier predictions only by their ids, which cannot be imported.
    earlier = _objects(task.get("predictions"))
    predictions = [*earlier, {"model_version": model, "score": score, "result": regions}]
    written = json.dumps(task | {"predictions": predictions}, ensure_ascii=False)
    return written.encode(errors="backslashreplace")  # Another field may hold a lone surrogate.


def write_tasks(batches: Batches, model: str, control: Control) -> None:
    """One JSON array, with a task on each line."""
    is_open = False
    for batch in batches:
        tasks = [
            with_prediction({"data": row.fields}, results[0].entities, model, control)
            for row, results in batch
            if results and row.text.strip()
        ]
        if tasks:
            emit([b",\n" if is_open else b"[\n", b",\n".join(tasks)])
            is_open = True
    emit([b"\n]\n" if is_open else b"[]\n"])
