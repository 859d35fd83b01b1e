"""Parsing the command line, and turning errors into messages."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points

from zhtag import __version__
from zhtag.cli import analyze, corpus, ner, redact, segment, serve
from zhtag.errors import ZhtagError


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="zhtag", description="Chinese words and named entities.")
    parser.add_argument("--version", action="version", version=f"zhtag {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (serve, segment, ner, analyze, redact, corpus):
        command.register(commands)
    for plugin in entry_points(group="zhtag.commands"):
        plugin.load()(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = build_parser().parse_args(arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ZhtagError, OSError) as error:
        sys.exit(f"zhtag: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
