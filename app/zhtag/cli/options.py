"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, get_args

from zhtag.model.folder import DEFAULT_MODEL
from zhtag.model.manifest import Precision
from zhtag.model.query import DictionaryMode, Offsets, Query
from zhtag.model.session import Device, UnknownDevice, check_device
from zhtag.rules.dictionary import Dictionary
from zhtag.rules.dictionary_files import load_dictionary
from zhtag.tagger import Tagger

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def _device(given: str) -> str:
    try:
        return check_device(given)
    except UnknownDevice as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_device(parser: argparse.ArgumentParser) -> None:
    """For training, which takes the first GPU that it sees."""
    parser.add_argument("--device", choices=get_args(Device), default="auto")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of the files that are read (default: utf-8)")


def names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",")]


def add_words(parser: argparse.ArgumentParser, granularities: str) -> None:
    parser.add_argument("--granularity", default="fine", help=granularities)
    parser.add_argument("--terms", action="store_true", help="give lower-case, half-width, Simplified forms")


def add_entities(parser: argparse.ArgumentParser, usual: tuple[str, ...]) -> None:
    parser.add_argument(
        "--schema",
        type=names,
        action="extend",
        metavar="NAME,…",
        help=f"ner, ner_fine, values, pii or another head; one or several (default: {','.join(usual)})",
    )
    parser.add_argument("--min-score", type=float, default=0, help="drop entities that score less")
    parser.set_defaults(usual_schema=usual)  # Not --schema's own default, which it would extend.


def add_tags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tags", action="store_true", help="add each character's tag; implies JSON")


def add_tagging(parser: argparse.ArgumentParser) -> None:
    """The options that every way of tagging has."""
    parser.add_argument("--offsets", choices=get_args(Offsets), default="codepoint")
    parser.add_argument("--dictionary", type=Path, action="append", default=[], metavar="FILE")
    parser.add_argument("--dictionary-mode", choices=get_args(DictionaryMode), default="force")
    parser.add_argument("--dictionary-encoding", metavar="ENCODING", help="default: that of --encoding")
    add_encoding(parser)


def read_dictionaries(options: argparse.Namespace) -> tuple[Dictionary, ...]:
    encoding = getattr(options, "dictionary_encoding", None) or options.encoding
    return (load_dictionary(*options.dictionary, encoding=encoding),) if options.dictionary else ()


def read_query(options: argparse.Namespace) -> Query:
    """From whichever of these options the command has."""
    given = vars(options)
    plain = ("granularity", "pos", "tags", "terms", "min_score", "offsets", "dictionary_mode")
    query = Query(
        dictionaries=read_dictionaries(options), **{name: given[name] for name in plain if name in given}
    )
    if "schema" in given:
        query.schema = tuple(options.schema or options.usual_schema)
    return query


def add_model(parser: argparse.ArgumentParser, device: bool = True) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="NAME|DIR",
        help=f"fast, news, base or a folder (default: {DEFAULT_MODEL})",
    )
    if device:
        parser.add_argument("--device", type=_device, default="auto", metavar="{auto,cuda,cuda:N,cpu}")
    parser.add_argument(
        "--precision", choices=get_args(Precision), help="default: fp16 on CUDA, int8 on a CPU"
    )


def _count(given: str) -> int:
    if not given.isdecimal() or not 1 <= int(given) <= 1024:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 1024, not {given!r}")
    return int(given)


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=_count, metavar="N", help="for the model (default: one a core)")


def load_tagger(options: argparse.Namespace) -> Tagger:
    threads = getattr(options, "threads", None)
    return Tagger.load(options.model, options.device, precision=options.precision, threads=threads)
