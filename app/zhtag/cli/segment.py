"""`zhtag segment`."""

import argparse

from zhtag.cli.options import Commands, add_command, add_tags, add_words, load_tagger, read_query
from zhtag.cli.tagging import add_files, tag_files


def register(commands: Commands) -> None:
    parser = add_command(commands, "segment", "cut the lines of files, or a table's column, into words", _run)
    add_words(parser, "fine (default), coarse, search or index")
    parser.add_argument("--pos", action="store_true", help="add parts of speech, as word/pos")
    parser.add_argument("--json", action="store_true", help="write JSON, with offsets")
    add_tags(parser)
    add_files(parser)


def _run(options: argparse.Namespace) -> None:
    tag_files(options, load_tagger(options), read_query(options), options.json or options.tags)
