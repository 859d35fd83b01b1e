"""`zhtag fetch`."""

import argparse

from zhtag.cli.options import Commands, add_command
from zhtag.model.names import default_cache
from zhtag_export.commands.options import add_cache
from zhtag_export.corpora.fetch import choose, fetch


def register(commands: Commands) -> None:
    parser = add_command(commands, "fetch", "download the public corpora", _fetch)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    add_cache(parser)


def _fetch(options: argparse.Namespace) -> None:
    cache = options.cache or default_cache()
    for file in choose(options.names, options.mirror):
        print(f"{file.name}: by {file.credit}. {file.terms}.", flush=True)
        print(f"  {fetch(file, cache)}")
