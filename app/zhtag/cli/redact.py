"""`zhtag redact`."""

import argparse

from zhtag.cli.options import Commands, add_command, add_entities, load_tagger, names, read_query
from zhtag.cli.tagging import add_files, tag_files
from zhtag.model.query import REDACTION_SCHEMA, Redacting
from zhtag.text.redaction import MODES


def register(commands: Commands) -> None:
    parser = add_command(commands, "redact", "replace the personal data in the lines of files", _run)
    parser.add_argument(
        "--mode", choices=MODES, default="label", help="[PER] (default), ***, or [PER_1] for the whole run"
    )
    parser.add_argument(
        "--labels",
        type=names,
        action="extend",
        metavar="LABEL,…",
        help="to replace (default: pii's, and PER)",
    )
    parser.add_argument(
        "--json", action="store_true", help="write JSON, with the entities that were replaced"
    )
    add_entities(parser, REDACTION_SCHEMA)
    add_files(parser)


def _run(options: argparse.Namespace) -> None:
    query = read_query(options)
    query.redaction = Redacting(options.mode, options.labels)
    tag_files(options, load_tagger(options), query, options.json)
