"""Entities for people to correct in Label Studio or brat."""

import argparse
import codecs
from functools import partial
from pathlib import Path

from zhtag.cli.formats import brat, label_studio
from zhtag.cli.formats.columns import Columns
from zhtag.cli.inputs import Input, named_columns, open_table, open_text
from zhtag.cli.sources import Source, find_sources
from zhtag.cli.streaming import Worker, answered, task_worker
from zhtag.errors import FileError, InputError
from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.text.files import decompressed, file_errors, plain_name

TOOLS = ("label-studio", "brat")


def add_control_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from-name", metavar="NAME", help="the name of a Label Studio project's <Labels>")
    parser.add_argument("--to-name", metavar="NAME", help="the name of its <Text>")


def recognise_project(path: Path) -> str | None:
    """The tool whose files these are, if any."""
    if path.suffix == ".ann" or (path.is_dir() and any(path.rglob("*.ann"))):
        return "brat"
    if plain_name(path).suffix == ".json" and path.is_file():
        with file_errors(str(path)), path.open("rb") as file:
            start = decompressed(file, path).read(100).removeprefix(codecs.BOM_UTF8)
        return "label-studio" if start.lstrip().startswith(b"[") else None
    return None


def annotate_files(flags: argparse.Namespace, tagger: Tagger, task: Ner) -> None:
    """For `zhtag ner`: any text or table, as a new project."""
    columns = named_columns(flags)
    if len(columns) > 1:
        raise InputError(f"--format {flags.format} takes one --column")
    given = open_table(flags, Columns(columns))[0] if columns else open_text(flags)
    batches = answered(given, _worker(tagger, task))
    if flags.format == "brat":
        brat.write_collection(batches, flags.out, _possible_labels(tagger, task), by_row=bool(columns))
    else:
        control = label_studio.control_or_default(flags.from_name, flags.to_name)
        label_studio.write_tasks(batches, tagger.manifest.name, control)


def annotate_collection(flags: argparse.Namespace, tagger: Tagger, task: Ner) -> None:
    """For `zhtag corpus`: the texts of a brat folder or document, with the model's entities."""
    path = Path(flags.input)
    if path.is_dir():
        project = path
        sources = [Source(file, file.relative_to(path)) for file in sorted(path.rglob("*.txt"))]
    else:
        project = path.parent
        sources = find_sources([path.with_suffix(".txt")], ())
    if not sources:
        raise FileError(f"{path} holds no .txt files")
    batches = answered(Input(sources, flags.encoding), _worker(tagger, task))
    labels = _possible_labels(tagger, task)
    brat.write_collection(batches, Path(flags.out), labels, by_row=False, project=project)


def annotate_export(flags: argparse.Namespace, column: str, tagger: Tagger, task: Ner) -> None:
    """For `zhtag corpus`: Label Studio's export, with one more prediction in each task."""
    worker = _worker(tagger, task)
    for source in find_sources([Path(flags.input)], [".json"]):
        given = Input([source], flags.encoding, partial(label_studio.read_tasks, column=column))
        tagged = [each for batch in answered(given, worker) for each in batch]
        rows = [row for row, _ in tagged]
        control = label_studio.project_control(source, rows, flags.from_name, flags.to_name)
        tasks = [
            label_studio.with_prediction(row.fields, result.entities, tagger.manifest.name, control)
            for row, (result,) in tagged
        ]
        target = Path(flags.out) / source.relative
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(b"[\n" + b",\n".join(tasks) + b"\n]\n")


def _worker(tagger: Tagger, task: Ner) -> Worker:
    if task.offsets != "codepoint":
        raise InputError("Label Studio and brat count code points; leave out --offsets")
    return task_worker(tagger, task)


def _possible_labels(tagger: Tagger, task: Ner) -> list[str]:
    of_schemas = [label for name in task.schema for label in tagger.schemas[name]]
    return of_schemas + sorted(label for dictionary in task.dictionaries for label in dictionary.labels)
