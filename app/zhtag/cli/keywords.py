"""`zhtag keywords`."""

import argparse

from zhtag.cli.formats.lines import as_json
from zhtag.cli.inputs import add_whole_flag
from zhtag.cli.options import Commands, add_command, load_tagger
from zhtag.cli.streaming import add_files, tag_files
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.tasks.keywords.task import FindKeywords, Keywords


def register(commands: Commands) -> None:
    parser = add_command(commands, "keywords", "give the keywords of each line, row or file", _run)
    add_task_flags(parser, FindKeywords)
    parser.add_argument("--json", action="store_true", help="write JSON, with scores")
    add_files(parser)
    add_whole_flag(parser)


def _run(flags: argparse.Namespace) -> None:
    render = as_json if flags.json else _with_tabs
    tag_files(flags, load_tagger(flags), read_task(flags, FindKeywords), render)


def _with_tabs(result: Keywords) -> str:
    """A name may hold spaces, so tabs part the keywords."""
    return "\t".join(" ".join(keyword.text.split()) for keyword in result.keywords)
