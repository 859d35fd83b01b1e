"""Parsing the command line, and turning errors into messages."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import zhtag
from zhtag.errors import ZhtagError

# Each is a module of this package, with a function `register`.
COMMANDS = ("serve", "segment", "ner", "analyze", "redact", "restore", "split", "keywords", "corpus")


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """If `command` is one of this package's, the parser knows only that one: importing all is slow."""
    parser = argparse.ArgumentParser(prog="zhtag", description="Chinese words and named entities.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if command in COMMANDS:
        import_module(f"zhtag.cli.{command}").register(commands)
        return parser

    from importlib.metadata import entry_points

    parser.add_argument("--version", action="version", version=f"zhtag {zhtag.__version__}")
    for name in COMMANDS:
        import_module(f"zhtag.cli.{name}").register(commands)
    for plugin in entry_points(group="zhtag.commands"):
        plugin.load()(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = build_parser(arguments[0] if arguments else None).parse_args(arguments)
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ZhtagError, OSError) as error:
        sys.exit(f"zhtag: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
