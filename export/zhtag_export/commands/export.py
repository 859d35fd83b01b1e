"""`zhtag export`."""

import argparse
import os
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag.errors import InputError
from zhtag.model.names import BASE, base_path
from zhtag_export.commands.options import need_export_libraries, need_training_libraries


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "turn a checkpoint or an adapter into a model folder", _export)
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT", help=f"a folder, or {BASE}")
    parser.add_argument("--out", type=Path, metavar="DIR", help=f"for {BASE}, by default the cache")
    parser.add_argument("--name", help="what /info calls the model (default: the folder's name)")
    parser.add_argument("--base", metavar="DIR", help="a local copy of an adapter's base")
    parser.set_defaults(refuse=parser.error)


def _export(options: argparse.Namespace) -> None:
    if str(options.checkpoint) == BASE and not options.checkpoint.is_dir():
        return _export_base(options)
    if options.out is None:
        options.refuse("the following arguments are required: --out")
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


def _export_base(options: argparse.Namespace) -> None:
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # It would warn that torch is missing.
    need_export_libraries()
    from zhtag_export.convert.base import export_base
    from zhtag_export.destination import claimed

    out, encoder = options.out or base_path(), Path(options.base) if options.base else None
    with claimed(out, inputs={"--base": encoder}):
        export_base(out, encoder, options.name)
    print(f"Wrote {out}. Serve it with: zhtag serve --model {options.out or BASE}")
