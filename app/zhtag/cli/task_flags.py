"""A task's options as flags, and those flags as the task."""

import argparse
from pathlib import Path
from typing import Any, TypeVar, get_args

from zhtag.rules.dictionary_files import load_dictionary
from zhtag.tasks.options import Declared, Names, declared_options
from zhtag.tasks.task import Task

T = TypeVar("T", bound=Task[Any])


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",")]


def _parsing(declared: Declared) -> dict[str, Any]:
    if declared.type is bool:
        return {"action": "store_true"}
    if declared.choices:
        return {"choices": declared.choices}
    if declared.type in (Names, Names | None):
        return {"type": _names, "action": "extend", "metavar": "NAME,…"}
    return {"type": next(iter(get_args(declared.type)), declared.type)}  # Of `int | None`, the int.


def add_task_flags(parser: argparse.ArgumentParser, kind: type[Task[Any]]) -> None:
    """A flag that is not given is None, and leaves the task its own default."""
    options = declared_options(kind)
    for name, declared in options.items():
        if declared.option.as_flag:
            default = ",".join(declared.default) if isinstance(declared.default, tuple) else declared.default
            text = declared.option.help.replace("`", "").replace("%", "%%")
            text += f" Default: {default}." if default else ""
            parser.add_argument("--" + name.replace("_", "-"), default=None, help=text, **_parsing(declared))
    if "dictionary" in options:
        parser.add_argument("--dictionary", type=Path, action="append", default=[], metavar="FILE")
        parser.add_argument("--dictionary-encoding", metavar="ENCODING", help="default: that of --encoding")


def read_task(flags: argparse.Namespace, kind: type[T], **others: Any) -> T:
    """`others` are the options that the command has read in its own way."""
    options = declared_options(kind)
    given = {name: getattr(flags, name, None) for name, each in options.items() if each.option.as_flag}
    if "dictionary" in options and flags.dictionary:
        encoding = flags.dictionary_encoding or flags.encoding
        given["dictionary"] = load_dictionary(*flags.dictionary, encoding=encoding)
    return kind(**{name: value for name, value in (given | others).items() if value is not None})
