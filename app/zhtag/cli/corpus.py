"""`zhtag corpus`: tagging JSON Lines or Parquet of any size on Ray Data."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from zhtag.cli.options import Commands, add_command, add_encoding, add_model
from zhtag.cli.preannotation import (
    TOOLS,
    annotate_collection,
    annotate_export,
    check_task,
    recognise_project,
)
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
        "--format", choices=["jsonl", "parquet", *TOOLS], help="default: recognised from INPUT"
    )
    parser.add_argument("--column", default="text")
    parser.add_argument("--task", choices=["analyze", "segment", "ner"], default="analyze")
    add_task_flags(parser, Analyze)
    parser.add_argument("--gpus", type=float, default=0, help="for each worker, such as 0.25 (default: none)")
    add_encoding(parser)
    add_model(parser, device=False)


def _run(options: argparse.Namespace) -> None:
    out, source = Path(options.out), Path(options.input)
    format = options.format or recognise_project(source)
    if format not in TOOLS and not find_spec("ray"):
        raise ZhtagError("this command needs the `ray` extra: run pip install '.[ray]' in zhtag's folder")
    if out.exists() and any(out.iterdir()):
        raise FileError(f"{out} is not empty, and the results would mix with its files; choose another --out")
    if "://" not in options.input and not source.exists():
        raise FileError(f"{source}: no such file or folder")
    tagger = Tagger.load(options.model, "cpu")
    if format in TOOLS:
        _preannotate(options, tagger, read_task(options, Ner), format)
        return
    task = read_task(options, _TASKS[options.task])
    task.heads(tagger.model)
    parquet = format == "parquet" if format else source.suffix == ".parquet" or any(source.rglob("*.parquet"))
    _tag(options, tagger, task, parquet)


def _preannotate(options: argparse.Namespace, tagger: Tagger, task: Ner, tool: str) -> None:
    """An annotation project is small, and needs no Ray."""
    if options.task == "segment":
        raise InputError(f"{tool}'s files hold entities; leave out --task segment")
    check_task(tagger, task)
    source, out = Path(options.input), Path(options.out)
    if tool == "brat":
        annotate_collection(source, out, options.encoding, tagger, task)
    else:
        annotate_export(source, out, options.column, options.encoding, tagger, task)


def _absolute(place: str) -> str:
    return place if "://" in place else str(Path(place).resolve())


def _tag(options: argparse.Namespace, tagger: Tagger, task: Task[Any], parquet: bool) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    from zhtag.cli.ray_table import TableTagger, check_columns, result_fields

    ray.init(include_dashboard=False)
    source = _absolute(options.input)
    # Without file_extensions=None, files with other endings would be skipped in silence.
    rows: Any = ray.data.read_parquet(source) if parquet else ray.data.read_json(source, file_extensions=None)
    if (schema := rows.schema()) is None:
        raise FileError(f"{options.input} holds no rows")
    check_columns(schema.base_schema, options.column, result_fields(tagger, task))
    model, device = tagger.folder.path.resolve() if options.model else None, "cuda" if options.gpus else "cpu"
    rows = rows.map_batches(
        TableTagger,
        fn_constructor_args=(task, options.column, model, device, options.precision),
        batch_format="pyarrow",
        batch_size=1024,
        num_cpus=1,
        num_gpus=options.gpus,
    )
    if parquet:
        rows.write_parquet(_absolute(options.out))
    else:
        rows.write_datasink(_json_lines_sink(_absolute(options.out), not isinstance(task, Segment)))


def _json_lines_sink(path: str, with_entities: bool) -> Any:
    """Ray's own goes through pandas, which turns integers into floats in a column that has a null."""
    import orjson
    from ray.data.datasource import BlockBasedFileDatasink

    class Sink(BlockBasedFileDatasink):
        def write_block_to_file(self, block: Any, file: Any) -> None:
            rows = block.to_arrow().to_pylist()
            for row in rows if with_entities else ():
                for entity in row["entities"] or ():
                    if entity.get("value", "") is None:  # Arrow has a null where JSON has no key.
                        del entity["value"]
            file.write(b"".join(orjson.dumps(row) + b"\n" for row in rows))

    return Sink(path, file_format="jsonl")
