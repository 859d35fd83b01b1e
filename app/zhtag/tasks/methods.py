"""A task as a method of the tagger, with its options as typed, documented keywords."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache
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


def method(task: Callable[P, Task[R]]) -> Method[P, R]:
    kind = cast(type[Task[R]], task)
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
    return cast(Method[P, R], call)
