"""`zhtag export`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag.errors import InputError
from zhtag_export.commands.options import (
    need_training_libraries,
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "turn a checkpoint or an adapter into a model folder", _export)
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", help="what /info calls the model (default: the folder's name)")
    parser.add_argument("--base", metavar="DIR", help="a local copy of an adapter's base")


def _export(options: argparse.Namespace) -> None:
    need_training_libraries()
    from zhtag_export.convert.folder import export
    from zhtag_export.destination import ADAPTER, claimed
    from zhtag_export.network.adapters import load_adapter
    from zhtag_export.network.checkpoint import load_checkpoint

    source, is_adapter = options.checkpoint, (options.checkpoint / ADAPTER).exists()
    if options.base and not is_adapter:
        raise InputError(f"--base has no effect, since {source} is no adapter")
    with claimed(options.out, inputs={"--base": options.base and Path(options.base)}):
        checkpoint = load_adapter(source, options.base) if is_adapter else load_checkpoint(source)
        errors = export(checkpoint, options.out, options.name)
    parity = ", ".join(f"{precision} {error:.2%}" for precision, error in errors.items())
    print(f"Wrote {options.out}. Its logits differ from torch's by: {parity}.")
