"""What the commands on text share: files in, results out, a batch at a time."""

import argparse
from collections.abc import Callable, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from zhtag.cli.chunks import chunks
from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.lines import Render, as_json, write_lines
from zhtag.cli.formats.rows import Batches
from zhtag.cli.inputs import Input, add_input_flags, named_columns, open_table, open_text
from zhtag.cli.options import add_model, add_threads
from zhtag.cli.progress import progress_of
from zhtag.tagger import Tagger
from zhtag.tasks.results import json_fields
from zhtag.tasks.task import Task

_BATCH_CHARACTERS = 65_536  # Where no session says how many it takes.


class Worker(NamedTuple):
    answer: Callable[[list[str]], Sequence[Any]]  # Gives a result for each text.
    batch_characters: int = _BATCH_CHARACTERS


class _Rewritten(NamedTuple):
    text: str


def add_files(parser: argparse.ArgumentParser, model: bool = True) -> None:
    add_input_flags(parser)
    if model:
        add_model(parser)
        add_threads(parser)


def task_worker(tagger: Tagger, task: Task[Any]) -> Worker:
    """A wrong option fails here, not when the first line comes. It opens a session only if it needs one."""
    needs_session = bool(tagger.prepare([], task).heads)
    characters = 16 * tagger.session.batch_tokens if needs_session else _BATCH_CHARACTERS
    return Worker(lambda texts: tagger.run(texts, task), characters)


def answered(given: Input, worker: Worker) -> Batches:
    with progress_of(given.sources) as progress:
        for rows in chunks(given.rows(progress.count_bytes), worker.batch_characters, attrgetter("size")):
            results = iter(worker.answer([text or "" for row in rows for text in row.texts]))
            yield [(row, list(islice(results, len(row.texts)))) for row in rows]
            progress.count_rows(len(rows))


def answer_files(flags: argparse.Namespace, worker: Worker, columns: Columns, render: Render) -> None:
    """A table gets its results as `columns` says, and a line of plain text as `render` writes it."""
    if columns.named:
        given, table = open_table(flags, columns, as_json=getattr(flags, "json", False))
        table.write(answered(given, worker))
    else:
        write_lines(answered(open_text(flags), worker), render)


def tag_files(flags: argparse.Namespace, tagger: Tagger, task: Task[Any], render: Render = as_json) -> None:
    """A table gains a column for each field of the results."""
    worker = task_worker(tagger, task)
    columns = Columns(named_columns(flags), {name: name for name in result_fields(tagger, task)})
    answer_files(flags, worker, columns, render)


def result_fields(tagger: Tagger, task: Task[Any]) -> list[str]:
    return list(json_fields(tagger.run([""], task)[0]))


def rewrite_files(flags: argparse.Namespace, rewrite: Callable[[list[str]], Sequence[str]]) -> None:
    """Replaces each line, or each cell of the named columns, by what `rewrite` makes of it."""
    worker = Worker(lambda texts: [_Rewritten(text) for text in rewrite(texts)])
    answer_files(flags, worker, Columns(named_columns(flags), in_place=True), attrgetter("text"))
