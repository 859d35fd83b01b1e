"""Entities for people to correct in Label Studio or brat."""

import codecs
from functools import partial
from pathlib import Path

from zhtag.cli.formats.brat import write_collection
from zhtag.cli.formats.label_studio import read_tasks, with_prediction
from zhtag.cli.sources import Source, find_sources
from zhtag.cli.streaming import Reading, tagged
from zhtag.errors import FileError, InputError
from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag.text.files import decompressed, plain_name

TOOLS = ("label-studio", "brat")


def check_task(tagger: Tagger, task: Ner) -> None:
    task.heads(tagger.model)
    if task.offsets != "codepoint":
        raise InputError("Label Studio and brat count code points; leave out --offsets")


def possible_labels(tagger: Tagger, task: Ner) -> list[str]:
    of_dictionaries = sorted(label for each in task.dictionaries for label in each.labels if label)
    return [label for name in task.schema for label in tagger.schemas[name]] + of_dictionaries


def recognise_project(path: Path) -> str | None:
    """The tool whose files these are, if any."""
    if path.suffix == ".ann" or (path.is_dir() and any(path.rglob("*.ann"))):
        return "brat"
    if plain_name(path).suffix == ".json" and path.is_file():
        with path.open("rb") as file:
            start = decompressed(file, path).read(100).removeprefix(codecs.BOM_UTF8)
        return "label-studio" if start.lstrip().startswith(b"[") else None
    return None


def annotate_collection(path: Path, out: Path, encoding: str, tagger: Tagger, task: Ner) -> None:
    """The texts of a brat folder or document, with the model's entities in place of its own."""
    if path.is_dir():
        sources = [Source(file, file.relative_to(path)) for file in sorted(path.rglob("*.txt"))]
    else:
        sources = find_sources([path.with_suffix(".txt")], ())
    if not sources:
        raise FileError(f"{path} holds no .txt files")
    batches = tagged(Reading(sources, encoding), tagger, task)
    write_collection(batches, out, possible_labels(tagger, task), by_row=False)


def annotate_export(path: Path, out: Path, column: str, encoding: str, tagger: Tagger, task: Ner) -> None:
    """Label Studio's export, with one more prediction in each task."""
    for source in find_sources([path], [".json"]):
        batches = tagged(Reading([source], encoding, partial(read_tasks, column=column)), tagger, task)
        tasks = [
            with_prediction(row.fields, result, tagger.manifest.name)
            for batch in batches
            for row, result in batch
        ]
        (out / source.relative).parent.mkdir(parents=True, exist_ok=True)
        (out / source.relative).write_bytes(b"[\n" + b",\n".join(tasks) + b"\n]\n")
