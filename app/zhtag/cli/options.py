"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, get_args

from zhtag.model.manifest import Precision
from zhtag.model.names import DEFAULT_MODEL
from zhtag.model.placement import Device, UnknownDevice, check_device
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


def add_model(parser: argparse.ArgumentParser, device: bool = True) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="NAME|DIR",
        help=f"fast, open, base or a folder (default: {DEFAULT_MODEL})",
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
