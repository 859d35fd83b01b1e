"""`zhtag analyze`."""

import argparse

from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.analysis import Analyze


def register(commands: Commands) -> None:
    parser = add_command(commands, "analyze", "give words, parts of speech and entities, as JSON Lines", _run)
    add_task_flags(parser, Analyze)
    add_files(parser)


def _run(flags: argparse.Namespace) -> None:
    tag_files(flags, load_tagger(flags), read_task(flags, Analyze))
