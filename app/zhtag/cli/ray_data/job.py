"""Reading a corpus, tagging it on Ray's workers, and writing it."""

import argparse
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import ray
from pyarrow import ArrowInvalid, fs
from ray.exceptions import RayTaskError

from zhtag.cli.formats.columns import Columns
from zhtag.cli.ray_data.json_lines import TEXT, JsonLinesSink, JsonLinesSource
from zhtag.cli.ray_data.session import ray_session
from zhtag.cli.ray_data.tables import TableTagger, check_columns
from zhtag.cli.streaming import result_fields
from zhtag.errors import FileError, InputError, ZhtagError
from zhtag.tagger import Tagger
from zhtag.tasks.task import Task


def tag_corpus(flags: argparse.Namespace, column: str, tagger: Tagger, task: Task[Any]) -> None:
    source, out = _absolute(flags.input), _absolute(flags.out)
    added = result_fields(tagger, task)
    parquet = flags.format == "parquet" if flags.format else is_parquet(source)
    model = tagger.folder.path.resolve() if flags.model else None

    def tagged(rows: Any, text_column: str) -> Any:
        return rows.map_batches(
            TableTagger,
            fn_constructor_args=(task, text_column, model, "cuda" if flags.gpus else "cpu", flags.precision),
            batch_format="pyarrow",
            batch_size=1024,
            num_cpus=1,
            num_gpus=flags.gpus,
        )

    with ray_session():
        try:
            if parquet:
                rows = ray.data.read_parquet(source)
                check_columns(_schema(rows, flags.input), column, added)
                tagged(rows, column).write_parquet(out)
            else:
                columns = Columns([column], {name: name for name in added})
                rows = ray.data.read_datasource(JsonLinesSource(source, columns, flags.encoding))
                _schema(rows, flags.input)
                tagged(rows, TEXT).write_datasink(JsonLinesSink(out))
        except RayTaskError as error:
            if isinstance(error.cause, ZhtagError):  # Its own message, without the worker's traceback.
                raise error.cause from None
            raise


def is_parquet(place: str) -> bool:
    """Whether this file, or any in this folder, is named .parquet. `place` is absolute, or a URL."""
    place = place.removeprefix("local://")  # Ray's way to name this machine's disk.
    if "://" not in place:
        files, path = fs.LocalFileSystem(), place
    elif urlsplit(place).path.lower().endswith(".parquet"):
        return True
    elif urlsplit(place).scheme in ("http", "https"):  # These cannot be listed.
        return False
    else:
        try:
            files, path = fs.FileSystem.from_uri(quote(place, safe="%/:?=&@+"))
        except ArrowInvalid:
            raise InputError("INPUT cannot be listed; say what it holds with --format") from None
    entries = [files.get_file_info(path)]
    if entries[0].type == fs.FileType.Directory:
        entries += files.get_file_info(fs.FileSelector(path, recursive=True))
    return any(entry.path.lower().endswith(".parquet") for entry in entries)


def _absolute(place: str) -> str:
    return place if "://" in place else str(Path(place).resolve())


def _schema(rows: Any, name: str) -> Any:
    """This reads the first rows, so a wrong file fails before any model is loaded."""
    schema = rows.schema()
    if schema is None:
        raise FileError(f"{name} holds no rows")
    return schema.base_schema
