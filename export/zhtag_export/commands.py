"""The commands that this package adds to `zhtag`. Training libraries load only when one runs."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag.errors import ZhtagError


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "turn a checkpoint into a model folder", _export)
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", help="what /info calls the model (default: the folder's name)")


def _need_training_libraries() -> None:
    if missing := [name for name in ("torch", "transformers", "onnx", "safetensors") if not find_spec(name)]:
        raise ZhtagError(
            f"this command needs the `train` extra ({', '.join(missing)} not found): "
            "run pip install '.[train]' in zhtag's folder"
        )


def _export(options: argparse.Namespace) -> None:
    _need_training_libraries()
    from zhtag_export.checkpoint import load_checkpoint
    from zhtag_export.convert import export

    errors = export(load_checkpoint(options.checkpoint), options.out, options.name)
    parity = ", ".join(f"{precision} {error:.2%}" for precision, error in errors.items())
    print(f"Wrote {options.out}. Its logits differ from transformers' by: {parity}.")
