"""`zhtag segment`."""

import argparse

from zhtag.cli.formats.lines import as_json
from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.results import Segmentation
from zhtag.tasks.words import Segment


def register(commands: Commands) -> None:
    parser = add_command(commands, "segment", "cut the lines of files, or a table's column, into words", _run)
    add_task_flags(parser, Segment)
    parser.add_argument("--json", action="store_true", help="write JSON, with offsets")
    add_files(parser)


def _run(flags: argparse.Namespace) -> None:
    render = as_json if flags.json or flags.tags else _with_spaces
    tag_files(flags, load_tagger(flags), read_task(flags, Segment), render)


def _with_spaces(result: Segmentation) -> str:
    words = result.terms or result.words
    if result.pos is not None:
        words = [f"{word}/{pos}" for word, pos in zip(words, result.pos, strict=True)]
    return " ".join(words)
