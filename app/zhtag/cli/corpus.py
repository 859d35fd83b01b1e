"""`zhtag corpus`: tagging JSON Lines or Parquet of any size on Ray Data, or an annotation project."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from zhtag.cli import preannotation
from zhtag.cli.options import Commands, add_command, add_encoding, add_model
from zhtag.cli.task_flags import add_task_flags, read_task
from zhtag.errors import FileError, InputError, ZhtagError
from zhtag.tagger import Tagger
from zhtag.tasks.analysis import Analyze
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.task import Task
from zhtag.tasks.words import Segment

_TASKS: dict[str, type[Task[Any]]] = {kind.name: kind for kind in (Analyze, Segment, Ner)}


def register(commands: Commands) -> None:
    parser = add_command(commands, "corpus", "tag JSON Lines or Parquet on Ray Data", _run)
    parser.add_argument("input", metavar="INPUT", help="a file, folder or URL that Ray Data can read")
    parser.add_argument("--out", required=True, metavar="DIR", help="for files of the input's format")
    parser.add_argument(
        "--format", choices=["jsonl", "parquet", *preannotation.TOOLS], help="default: recognised from INPUT"
    )
    parser.add_argument("--column", action="append", metavar="NAME", help="the text's field (default: text)")
    parser.add_argument("--task", choices=list(_TASKS), default="analyze")
    add_task_flags(parser, Analyze)
    parser.add_argument("--gpus", type=float, default=0, help="for each worker, such as 0.25 (default: none)")
    preannotation.add_control_flags(parser)
    add_encoding(parser)
    add_model(parser, device=False)


def _run(flags: argparse.Namespace) -> None:
    column, *other_columns = flags.column or ["text"]
    if other_columns:
        raise InputError("corpus takes one --column")
    out, source = Path(flags.out), Path(flags.input)
    kind = flags.format or preannotation.recognise_project(source)
    if kind not in preannotation.TOOLS and not find_spec("ray"):
        raise ZhtagError("this command needs the `ray` extra: run pip install '.[ray]' in zhtag's folder")
    if out.exists() and any(out.iterdir()):
        raise FileError(f"{out} is not empty, and the results would mix with its files; choose another --out")
    if "://" not in flags.input and not source.exists():
        raise FileError(f"{source}: no such file or folder")
    if kind in preannotation.TOOLS and flags.task == "segment":
        raise InputError(f"{kind}'s files hold entities; leave out --task segment")

    tagger = Tagger.load(flags.model, "cpu")
    # An annotation project is small, and needs no Ray.
    if kind == "brat":
        preannotation.annotate_collection(flags, tagger, read_task(flags, Ner))
    elif kind == "label-studio":
        preannotation.annotate_export(flags, column, tagger, read_task(flags, Ner))
    else:
        from zhtag.cli.ray_data.job import tag_corpus  # It imports Ray.

        tag_corpus(flags, column, tagger, read_task(flags, _TASKS[flags.task]))
