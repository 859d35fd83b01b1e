"""`zhtag export`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag_export.commands.options import (
    need_training_libraries,
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "turn a checkpoint into a model folder", _export)
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", help="what /info calls the model (default: the folder's name)")


def _export(options: argparse.Namespace) -> None:
    need_training_libraries()
    from zhtag_export.convert.folder import export
    from zhtag_export.network.checkpoint import load_checkpoint

    errors = export(load_checkpoint(options.checkpoint), options.out, options.name)
    parity = ", ".join(f"{precision} {error:.2%}" for precision, error in errors.items())
    print(f"Wrote {options.out}. Its logits differ from transformers' by: {parity}.")
