"""`zhtag ner`."""

import argparse
from pathlib import Path

from zhtag.cli.formats.brat import write_collection
from zhtag.cli.formats.label_studio import write_tasks
from zhtag.cli.options import Commands, add_command, add_entities, add_tags, load_tagger, read_query
from zhtag.cli.preannotation import TOOLS, check_query, possible_labels
from zhtag.cli.tagging import add_files, open_input, tag_files, tagged
from zhtag.errors import InputError


def register(commands: Commands) -> None:
    parser = add_command(commands, "ner", "find the entities in the lines of files, as JSON Lines", _run)
    add_entities(parser, ("ner",))
    parser.add_argument("--format", choices=TOOLS, help="write pre-annotations for this tool")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for brat's files")
    add_tags(parser)
    add_files(parser)
    parser.set_defaults(json=False)


def _run(options: argparse.Namespace) -> None:
    if (options.format == "brat") != (options.out is not None):
        raise InputError("--format brat and --out DIR go together; other results go to standard output")
    tagger, query = load_tagger(options), read_query(options)
    if not options.format:
        tag_files(options, tagger, query, json_lines=True)
        return
    check_query(tagger, query)
    reading, table = open_input(options, added=[])
    batches = tagged(reading, tagger, query)
    if options.format == "brat":
        write_collection(batches, options.out, possible_labels(tagger, query), by_row=table is not None)
    else:
        write_tasks(batches, tagger.manifest.name)
