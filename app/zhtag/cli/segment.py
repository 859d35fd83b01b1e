"""`zhtag segment`."""

import argparse

from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.words import Segment


def register(commands: Commands) -> None:
    parser = add_command(commands, "segment", "cut the lines of files, or a table's column, into words", _run)
    add_task_flags(parser, Segment)
    parser.add_argument("--json", action="store_true", help="write JSON, with offsets")
    add_files(parser)


def _run(options: argparse.Namespace) -> None:
    tag_files(options, load_tagger(options), read_task(options, Segment), options.json or bool(options.tags))
