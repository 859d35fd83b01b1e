"""Keeping released import paths after their modules have moved."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

NewPaths = str | tuple[str, ...]


class _OldPaths(MetaPathFinder, Loader):
    def __init__(self, paths: Mapping[str, NewPaths]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._paths else None

    def exec_module(self, module: ModuleType) -> None:
        new = self._paths[module.__name__]
        if isinstance(new, str):
            # `import` returns what this table holds once the loader is done.
            sys.modules[module.__name__] = import_module(new)
            return
        for part in reversed(new):
            names = vars(import_module(part))
            vars(module).update({name: names[name] for name in names if not name.startswith("__")})


def keep_old_paths(paths: Mapping[str, NewPaths]) -> None:
    """Makes each old path import the very module at its new path, when someone asks for it.

    A module that was split has a tuple of new paths, and holds the names of them all; the first wins a clash.
    Call this in the `__init__.py` of a package above the old paths.
    """
    # First, or the files of a package that moved would be loaded a second time under its old name.
    sys.meta_path.insert(0, _OldPaths(paths))
