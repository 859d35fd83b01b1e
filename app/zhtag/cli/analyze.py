"""`zhtag analyze`."""

import argparse

from zhtag.cli.options import Commands, add_command, add_entities, add_words, load_tagger, read_query
from zhtag.cli.tagging import add_files, tag_files
from zhtag.model.query import POS


def register(commands: Commands) -> None:
    parser = add_command(commands, "analyze", "give words, parts of speech and entities, as JSON Lines", _run)
    add_words(parser, "fine (default) or coarse")
    add_entities(parser, ("ner",))
    add_files(parser)
    parser.set_defaults(json=False)


def _run(options: argparse.Namespace) -> None:
    tagger, query = load_tagger(options), read_query(options)
    query.pos = POS in tagger.manifest.heads
    tag_files(options, tagger, query, json_lines=True)
