"""`zhtag split`."""

import argparse

from zhtag.cli.formats.lines import as_json
from zhtag.cli.inputs import add_whole_flag
from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.splitting import Pieces, SplitText


def register(commands: Commands) -> None:
    parser = add_command(commands, "split", "cut text into sentences or chunks, one on each line", _run)
    add_task_flags(parser, SplitText)
    parser.add_argument("--json", action="store_true", help="write JSON, with offsets")
    add_files(parser)
    add_whole_flag(parser)


def _run(flags: argparse.Namespace) -> None:
    render = as_json if flags.json else _one_on_each_line
    tag_files(flags, load_tagger(flags), read_task(flags, SplitText), render)


def _one_on_each_line(result: Pieces) -> str:
    """A chunk may hold line breaks, which become spaces."""
    return "\n".join(" ".join(piece.splitlines()) for piece in result.pieces)
