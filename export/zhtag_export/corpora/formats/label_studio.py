"""Label Studio's JSON export, and the pre-annotations that `zhtag ner` writes for it."""

from collections.abc import Iterator, Sequence
from typing import Any

from zhtag_export.corpora.formats.jsonl import object_marks, read_jsonl
from zhtag_export.corpora.json_records import json_records
from zhtag_export.corpora.nesting import flat_sentences
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.offsets import Mark, Marked
from zhtag_export.corpora.sentence import LineError, Sentence


def is_task(record: Any) -> bool:
    return isinstance(record, dict) and isinstance(record.get("data"), dict)


def short_spans(record: Any) -> list[Any]:
    """Those of a record of the JSON-MIN export, in which each project has its own name for their field."""
    if not isinstance(record, dict) or "annotation_id" not in record:
        return []
    listed = (each for value in record.values() if isinstance(value, list) for each in value)
    return [each for each in listed if isinstance(each, dict) and "start" in each and "labels" in each]


def _as_task(record: Any) -> Any:
    if not isinstance(record, dict):
        return record
    results = [{"type": "labels", "value": span} for span in short_spans(record)]
    answer = {"result": results, "was_cancelled": record.get("was_cancelled")}
    annotated = results or record.get("annotation_id") is not None
    return record | {"data": record, "annotations": [answer] if annotated else []}


def read_label_studio(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    tasks = list(json_records(lines))
    if not any(is_task(task) for _, task in tasks):
        if not any(short_spans(task) for _, task in tasks):
            return read_jsonl(lines, note)
        tasks = [(line, _as_task(task)) for line, task in tasks]
    field = next(
        (
            name
            for name in ("annotations", "completions")
            if any(is_task(task) and task.get(name) for _, task in tasks)
        ),
        "predictions",
    )
    answers = []
    for index, (line, task) in enumerate(tasks, 1):
        try:
            if (results := _results(task, field, line, note)) is not None:
                answers.append((line, _strings(task), results, _marks(results)))
        except (KeyError, TypeError, ValueError, AttributeError):
            raise LineError(
                line, f"task {index} should have text in `data`, and `{field}` with a `result` of spans"
            ) from None
    if not answers:
        raise LineError(1, "no task has an annotation")
    if any(results for _, _, results, _ in answers) and not any(marks for *_, marks in answers):
        raise LineError(answers[0][0], "no result is of the type `labels`, so no spans of text are marked")
    name = _text_field([(strings, marks) for _, strings, _, marks in answers])
    if lacking := [line for line, strings, *_ in answers if name not in strings]:
        raise LineError(lacking[0], f"a task's `data` has no text in {name!r}")
    texts = [Marked(line, strings[name], marks) for line, strings, _, marks in answers]
    return flat_sentences(texts, "code points", note)


def _results(task: Any, field: str, line: int, note: Note) -> list[Any] | None:
    """Those of the annotation that is marked as ground truth, or else of the last."""
    which = f"task {task['id']}" if "id" in task else "a task without an id"
    answers = [each for each in task.get(field) or () if not each.get("was_cancelled")]
    if not answers:
        note(line, "Tasks left out because they were skipped or not yet annotated", which)
        return None
    if field == "predictions":
        note(line, "Tasks read from a model's predictions, since the file has no annotations", which)
    if len(answers) > 1:
        note(line, "Tasks with several annotations, of which the ground truth or the last is read", which)
    return list(next((each for each in answers if each.get("ground_truth")), answers[-1])["result"])


def _strings(task: Any) -> dict[str, str]:
    # Encoding fails on a lone surrogate.
    return {name: value.encode().decode() for name, value in task["data"].items() if isinstance(value, str)}


def _marks(results: list[Any]) -> list[Mark]:
    return [mark for each in results if each["type"] == "labels" for mark in object_marks(each["value"])]


def _text_field(tasks: list[tuple[dict[str, str], list[Mark]]]) -> str:
    """The export does not say which field was shown: it is the one that holds the most marked texts."""

    def evidence(name: str) -> tuple[int, bool]:
        held = sum(
            mark.claimed in strings.get(name, "")
            for strings, marks in tasks[:100]
            for mark in marks
            if mark.claimed
        )
        return held, name == "text"

    return max(tasks[0][0], key=evidence, default="text")
