"""`zhtag ner`."""

import argparse
from pathlib import Path

from zhtag.cli.formats.brat import write_collection
from zhtag.cli.formats.label_studio import write_tasks
from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.preannotation import TOOLS, check_task, possible_labels
from zhtag.cli.streaming import add_files, open_input, tag_files, tagged
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.errors import InputError
from zhtag.tasks.entities.task import Ner


def register(commands: Commands) -> None:
    parser = add_command(commands, "ner", "find the entities in the lines of files, as JSON Lines", _run)
    add_task_flags(parser, Ner)
    parser.add_argument("--format", choices=TOOLS, help="write pre-annotations for this tool")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for brat's files")
    add_files(parser)
    parser.set_defaults(json=False)


def _run(options: argparse.Namespace) -> None:
    if (options.format == "brat") != (options.out is not None):
        raise InputError("--format brat and --out DIR go together; other results go to standard output")
    tagger, task = load_tagger(options), read_task(options, Ner)
    if not options.format:
        tag_files(options, tagger, task, json_lines=True)
        return
    check_task(tagger, task)
    reading, table = open_input(options, added=[])
    batches = tagged(reading, tagger, task)
    if options.format == "brat":
        write_collection(batches, options.out, possible_labels(tagger, task), by_row=table is not None)
    else:
        write_tasks(batches, tagger.manifest.name)
