"""`zhtag train` and `zhtag distill`."""

import argparse
from pathlib import Path

from zhtag.cli.options import Commands, add_command
from zhtag.model.folder import MANIFEST
from zhtag_export.commands.options import (
    add_base,
    add_cache,
    add_reading,
    add_schedule,
    need_training_libraries,
    show_progress,
)
from zhtag_export.recipes.files import bundled_recipes


def register(commands: Commands) -> None:
    parser = add_command(commands, "train", "fine-tune on labelled files, and export", _train)
    add_base(parser, "fast, or bert-base-chinese for what needs a transformer")
    parser.add_argument("--freeze", type=int, metavar="N", help="leave the lowest N layers as they are")
    parser.add_argument("--head", choices=["softmax", "crf", "bilstm-crf"], help="default: softmax")
    parser.add_argument(
        "--embeddings", nargs="+", choices=["glyph", "pinyin"], help="to join to the characters'"
    )
    parser.add_argument(
        "--font", type=Path, action="extend", nargs="+", help="for glyphs (default: the system's)"
    )
    parser.add_argument(
        "--adapter", action="store_const", const={}, help="train with LoRA, and save only that and the heads"
    )
    parser.add_argument(
        "--word-list",
        action="extend",
        nargs="+",
        default=[],
        metavar="KIND=FILE",
        help="adds to a recipe's lexicon",
    )
    parser.add_argument("--teacher", type=Path, metavar="DIR", help="for a recipe that distils")
    _add_training(parser)

    parser = add_command(commands, "distill", "train a smaller model to answer as a teacher does", _train)
    parser.add_argument("--teacher", type=Path, required=True, metavar="DIR")
    parser.add_argument("--layers", type=int, help="of the student (default: 6)")
    parser.add_argument("--width", type=int, help="of the student (default: 384)")
    parser.add_argument("--student", type=Path, metavar="DIR", help="continue this model instead")
    parser.add_argument("--label-cache", type=Path, metavar="DIR", help="keep the teacher's labels here")
    parser.add_argument("--swapped-share", type=float, help="share of sentences with words swapped")
    parser.add_argument("--words", type=Path, metavar="FILE", help="dictionary with pos, of words to swap in")
    _add_training(parser)


def _add_training(parser: argparse.ArgumentParser) -> None:
    def repeated(name: str, metavar: str, text: str, kind: type = str) -> None:
        parser.add_argument(
            name, action="extend", nargs="+", default=[], type=kind, metavar=metavar, help=text
        )

    repeated("--task", "TASK=FILE", "a head, and a labelled file for it")
    repeated("--dev", "TASK=FILE", "chooses the best weights (default: a tenth of each file)")
    repeated("--text", "FILE", "unlabelled text, a passage a line, to distil or rehearse on", Path)
    repeated("--exclude", "FILE", "labelled test files, whose sentences are removed from training", Path)
    parser.add_argument("--recipe", metavar="NAME", help=f"{', '.join(bundled_recipes())} or a .toml file")
    parser.add_argument("--out", type=Path, metavar="DIR", help="for a recipe, by default runs/NAME")
    parser.add_argument("--dev-size", type=int, metavar="N", help="most sentences held out of a file (500)")
    parser.add_argument("--evaluations", type=int, metavar="N", help="times to score the dev set (4)")
    add_schedule(parser)
    add_reading(parser)
    add_cache(parser)


def _train(options: argparse.Namespace) -> None:
    need_training_libraries()
    show_progress()
    from zhtag_export.commands.launch import launch

    out = launch(options)
    if (out / MANIFEST).exists():
        print(f"Wrote {out}. Serve it with: zhtag serve --model {out}")
    else:
        print(f"Wrote the adapter {out}. Make a model of it with: zhtag export {out} --out DIR")
