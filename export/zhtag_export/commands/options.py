"""What several commands share."""

import argparse
import logging
from importlib.util import find_spec
from pathlib import Path

from zhtag.cli.options import add_device, add_encoding, add_threads
from zhtag.errors import ZhtagError
from zhtag_export.corpora.reader import FORMATS


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="of your labelled files (default: recognised)")
    add_encoding(parser)


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cache", type=Path, metavar="DIR", help="default: ZHTAG_CACHE, or ~/.cache/zhtag")
    parser.add_argument("--mirror", metavar="URL", help="stands in for raw.githubusercontent.com")


def add_base(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--base", help=f"a zhtag model, or a BERT's folder or hub name (default: {default})")
    parser.add_argument(
        "--base-layers", type=int, metavar="N", help="keep only a BERT's first N layers, for a CPU"
    )


def add_schedule(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--steps", type=int, help="instead of epochs")
    parser.add_argument("--minutes", type=float, help="time budget: the schedule shortens to fit")
    parser.add_argument("--batch-tokens", type=int)
    parser.add_argument("--learning-rate", type=float, help="the encoder's peak rate")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--save-seconds", type=float, default=120, help="between saves for resuming (120)")
    add_device(parser)
    add_threads(parser)


def _need(extra: str, *libraries: str) -> None:
    if missing := [name for name in libraries if not find_spec(name)]:
        raise ZhtagError(
            f"this command needs the `{extra}` extra ({', '.join(missing)} not found): "
            f"run pip install '.[{extra}]' in zhtag's folder"
        )


def need_training_libraries() -> None:
    _need("train", "torch", "transformers", "onnx", "safetensors")


def need_export_libraries() -> None:
    _need("export", "transformers", "onnx", "safetensors", "filelock")


def show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("zhtag").setLevel(logging.INFO)
    logging.getLogger("zhtag.session").setLevel(logging.WARNING)
