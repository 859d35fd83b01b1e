"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, get_args

from zhtag.model.manifest import Precision
from zhtag.model.query import DictionaryMode, Offsets
from zhtag.model.session import Device
from zhtag.model.tagger import Tagger
from zhtag.text.dictionary import Dictionary
from zhtag.text.dictionary_files import load_dictionary

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=get_args(Device), default="auto")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the files that are read (default: utf-8)")


def add_tagging(parser: argparse.ArgumentParser) -> None:
    """The options that every way of tagging has."""
    parser.add_argument("--offsets", choices=get_args(Offsets), default="codepoint")
    parser.add_argument("--dictionary", type=Path, action="append", default=[], metavar="FILE")
    parser.add_argument("--dictionary-mode", choices=get_args(DictionaryMode), default="force")
    add_encoding(parser)


def read_dictionaries(options: argparse.Namespace) -> tuple[Dictionary, ...]:
    return (load_dictionary(*options.dictionary, encoding=options.encoding),) if options.dictionary else ()


def add_model(parser: argparse.ArgumentParser, device: bool = True) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="model folder (default: the bundled model)")
    if device:
        add_device(parser)
    parser.add_argument(
        "--precision", choices=get_args(Precision), help="default: fp16 on CUDA, int8 on a CPU"
    )


def load_tagger(options: argparse.Namespace) -> Tagger:
    return Tagger.load(options.model, options.device, precision=options.precision)
