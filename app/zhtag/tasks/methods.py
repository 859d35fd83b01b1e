"""A task as a method of the tagger, with its options as typed, documented keywords."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from types import MethodType
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from zhtag.tasks.options import declared_options
from zhtag.tasks.task import Task

P = ParamSpec("P")
R = TypeVar("R")


class Method(Protocol[P, R]):
    @overload
    def __call__(self, text: str, *args: P.args, **options: P.kwargs) -> R: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, text: Iterable[str], *args: P.args, **options: P.kwargs) -> list[R]: ...


def method(find_task: Callable[[], Callable[P, Task[R]]]) -> Method[P, R]:
    """The task is looked for when the method is first used, since finding it imports it."""
    return cast(Method[P, R], _LateMethod(cast(Callable[[], type[Task[R]]], find_task)))


class _LateMethod:
    def __init__(self, find_task: Callable[[], type[Task[Any]]]) -> None:
        self.find_task = find_task

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return _function_for(self.find_task())

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., Any]:
        return self._function if instance is None else MethodType(self._function, instance)


class TasksOf:
    """The tasks behind a class's methods. Going through them imports them all."""

    def __init__(self, owner: type) -> None:
        self._methods = [each for each in vars(owner).values() if isinstance(each, _LateMethod)]

    def __iter__(self) -> Iterator[type[Task[Any]]]:
        return (each.find_task() for each in self._methods)


def _function_for(kind: type[Task[Any]]) -> Callable[..., Any]:
    declared, usual = declared_options(kind), cache(lambda: kind())

    def call(self: Any, text: str | Iterable[str], **options: Any) -> Any:
        if not options and kind.texts_are_independent:
            return self.one_or_many(text, usual())
        if unknown := options.keys() - declared.keys():
            raise TypeError(f"unexpected option {min(unknown)!r}; known are {', '.join(declared)}")
        given = {name: value for name, value in options.items() if value is not None}
        return self.one_or_many(text, kind(**given))

    lines = ["text: A string, for one result; or an iterable of strings, for a list."]
    lines += [f"{name}: {each.option.help}" for name, each in declared.items()]
    call.__doc__ = "\n    ".join([f"{inspect.getdoc(kind)}\n\nArgs:", *lines])
    call.__name__, call.__qualname__ = kind.name, f"Tagger.{kind.name}"
    return call
