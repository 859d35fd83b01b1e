"""`zhtag pretrain`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command, add_encoding
from zhtag_export.commands.options import (
    add_base,
    add_schedule,
    need_training_libraries,
    show_progress,
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "pretrain", "adapt an encoder to raw text, for use as a --base", _pretrain)
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="a passage on each line")
    parser.add_argument("--masking", choices=["char", "wwm", "mac"], required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    add_base(parser, "bert-base-chinese")
    parser.add_argument("--next-sentence", action="store_true", help="a blank line then ends a document")
    parser.add_argument("--dictionary", type=Path, action="append", metavar="FILE", help="for wwm and mac")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word2vec, for mac (default: learned)")
    add_schedule(parser)
    add_encoding(parser)


def _pretrain(options: argparse.Namespace) -> None:
    need_training_libraries()
    show_progress()
    from zhtag_export.commands.launch import launch_pretraining

    launch_pretraining(options)
    print(
        f"Wrote {options.out}. Train on it with: zhtag train --base {options.out} --task TASK=FILE --out DIR"
    )
