"""`zhtag restore`."""

import argparse
import sys
from pathlib import Path

from zhtag.cli.options import Commands, add_command, add_encoding
from zhtag.cli.sources import find_sources
from zhtag.cli.streaming import TEXT_SUFFIXES
from zhtag.tasks.redaction.files import read_mapping
from zhtag.tasks.redaction.restoring import Restore


def register(commands: Commands) -> None:
    parser = add_command(commands, "restore", "put back what redact replaced with pseudonyms", _run)
    parser.add_argument(
        "--mapping", type=Path, required=True, metavar="FILE", help="the one that redact --mapping wrote"
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default, or -: standard input")
    add_encoding(parser)


def _run(options: argparse.Namespace) -> None:
    task = Restore(mapping=read_mapping(options.mapping))
    for source in find_sources(options.files, TEXT_SUFFIXES):
        for line in source.lines(options.encoding, "", lambda _: None):
            sys.stdout.buffer.write(task.restored([line])[0].encode())
