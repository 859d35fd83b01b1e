"""`zhtag ner`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.preannotation import TOOLS, add_control_flags, annotate_files
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.errors import InputError
from zhtag.tasks.entities.task import Ner


def register(commands: Commands) -> None:
    parser = add_command(commands, "ner", "find the entities in the lines of files, as JSON Lines", _run)
    add_task_flags(parser, Ner)
    parser.add_argument("--format", choices=TOOLS, help="write pre-annotations for this tool")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for brat's files")
    add_control_flags(parser)
    add_files(parser)


def _run(flags: argparse.Namespace) -> None:
    if (flags.format == "brat") != (flags.out is not None):
        raise InputError("--format brat and --out DIR go together; other results go to standard output")
    tagger, task = load_tagger(flags), read_task(flags, Ner)
    if flags.format:
        annotate_files(flags, tagger, task)
    else:
        tag_files(flags, tagger, task)
