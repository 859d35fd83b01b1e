"""`zhtag redact`."""

import argparse
from operator import attrgetter
from pathlib import Path

from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.lines import as_json
from zhtag.cli.inputs import named_columns
from zhtag.cli.mapping_file import MappingFile, open_mapping
from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import Worker, add_files, answer_files, task_worker
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.errors import InputError
from zhtag.tasks.redaction.files import read_hide, read_keep
from zhtag.tasks.redaction.replacing import Redactor
from zhtag.tasks.redaction.task import Redact
from zhtag.tasks.results import Redaction


def register(commands: Commands) -> None:
    parser = add_command(commands, "redact", "replace the personal data in the lines of files", _run)
    parser.add_argument("--json", action="store_true", help="write JSON, which also has the original values")
    add_task_flags(parser, Redact)
    for flag, summary in (("--hide", "always replaced"), ("--keep", "never replaced")):
        parser.add_argument(
            flag, type=Path, action="append", default=[], metavar="FILE", help=f"strings that are {summary}"
        )
    parser.add_argument("--pattern", action="append", metavar="LABEL=REGEX", help="a kind of your own")
    parser.add_argument(
        "--mapping", type=Path, metavar="FILE", help="use pseudonyms, and keep their values in this file"
    )
    parser.add_argument(
        "--keep-original", action="store_true", help="add new columns to a table, and replace none"
    )
    add_files(parser)


def _run(flags: argparse.Namespace) -> None:
    if flags.keep_original and not flags.column:
        raise InputError("--keep-original is for tables, and needs --column")
    if flags.mapping is None:
        _redact(flags, Redactor(flags.mode or "label"))
        return
    if flags.mode not in (None, "pseudonym"):
        raise InputError(f"--mapping needs the mode pseudonym; leave out --mode {flags.mode}")
    with open_mapping(flags.mapping) as mapping:
        _redact(flags, Redactor("pseudonym", dict(mapping.pairs)), mapping)


def _redact(flags: argparse.Namespace, redactor: Redactor, mapping: MappingFile | None = None) -> None:
    """One redactor serves the whole run, so a value that it has seen goes from all later lines."""
    columns = _columns(flags)
    list_encoding = flags.dictionary_encoding or flags.encoding
    task = read_task(
        flags,
        Redact,
        mode=redactor,
        hide=read_hide(flags.hide, list_encoding),
        keep=read_keep(flags.keep, list_encoding),
        patterns=flags.pattern,
        row_size=len(columns.named) or 1,
        fields=tuple(columns.named),
    )
    worker = task_worker(load_tagger(flags), task)
    if mapping:
        worker = _saving_stand_ins(worker, mapping)
    answer_files(flags, worker, columns, as_json if flags.json else attrgetter("text"))


def _columns(flags: argparse.Namespace) -> Columns:
    fields = {"redacted": "text"} if flags.keep_original else {}
    if flags.json:  # Entities hold the very data that was replaced, so they come only when asked for.
        fields["entities"] = "entities"
    return Columns(named_columns(flags), fields, in_place=not flags.keep_original)


def _saving_stand_ins(worker: Worker, mapping: MappingFile) -> Worker:
    def answer(texts: list[str]) -> list[Redaction]:
        results = list(worker.answer(texts))
        mapping.add({stand_in: value for result in results for stand_in, value in result.mapping.items()})
        return results

    return Worker(answer, worker.batch_characters)
