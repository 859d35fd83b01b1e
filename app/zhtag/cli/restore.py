"""`zhtag restore`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag.cli.streaming import add_files, rewrite_files
from zhtag.tasks.redaction.files import read_mapping
from zhtag.tasks.redaction.restoring import Restore


def register(commands: Commands) -> None:
    parser = add_command(commands, "restore", "put back what redact replaced with pseudonyms", _run)
    parser.add_argument(
        "--mapping", type=Path, required=True, metavar="FILE", help="the one that redact --mapping wrote"
    )
    add_files(parser, model=False)


def _run(flags: argparse.Namespace) -> None:
    rewrite_files(flags, Restore(mapping=read_mapping(flags.mapping)).restored)
