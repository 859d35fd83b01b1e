"""Declaring an option once. The keywords, the fields of a request and the flags all follow from that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from zhtag.errors import InputError

Names = str | Sequence[str]  # One name or several. A task holds them as a tuple.


@dataclass(frozen=True)
class Option:
    """Marks a task's field, as in `pos: Annotated[bool, Option("Adds parts of speech.")] = False`."""

    help: str
    least: float | None = None
    most: float | None = None
    json: Any = None  # Its type in a request, where that is not the field's own.
    in_requests: bool = True
    as_flag: bool = True  # If not, a command may still offer it in its own way, such as from a file.


class Declared(NamedTuple):
    type: Any
    default: Any
    option: Option
    choices: tuple[str, ...]  # Of a Literal.


def _choices(annotation: Any) -> tuple[str, ...]:
    literals = [each for each in (annotation, *get_args(annotation)) if get_origin(each) is Literal]
    return get_args(literals[0]) if literals else ()


def declared_options(task: type) -> dict[str, Declared]:
    return _declared_options(task)


@cache
def _declared_options(task: Any) -> dict[str, Declared]:
    declared = {}
    for field in fields(task):
        kind, *marks = get_args(field.type) or (field.type,)
        if marks and isinstance(marks[0], Option):
            declared[field.name] = Declared(kind, field.default, marks[0], _choices(kind))
    return declared


def check_option(name: str, value: object, declared: Declared) -> None:
    """Requests and flags are checked earlier, but keywords only here."""
    if declared.choices and isinstance(value, str | int) and value not in declared.choices:
        raise InputError(f"{name} is one of {', '.join(declared.choices)}")
    least, most = declared.option.least, declared.option.most
    if least is None or value is None:
        return
    number = int if int in (declared.type, *get_args(declared.type)) else int | float
    if not isinstance(value, number) or not least <= value <= (value if most is None else most):
        kind = "a whole number " if number is int else ""
        limits = f"from {least:g}" if most is None else f"from {least:g} to {most:g}"
        raise InputError(f"{name} is {kind}{limits}")


def as_names(option: str, given: object) -> tuple[str, ...]:
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"{option} is a name, or a list of one or more names")
    return tuple(dict.fromkeys(names))


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
