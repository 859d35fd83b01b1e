"""`zhtag redact`."""

import argparse

from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.redaction.task import Redact


def register(commands: Commands) -> None:
    parser = add_command(commands, "redact", "replace the personal data in the lines of files", _run)
    parser.add_argument(
        "--json", action="store_true", help="write JSON, with the entities that were replaced"
    )
    add_task_flags(parser, Redact)
    add_files(parser)


def _run(options: argparse.Namespace) -> None:
    tag_files(options, load_tagger(options), read_task(options, Redact), options.json)
