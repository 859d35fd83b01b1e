"""Compiles zhtag.core for a wheel or an editable install. Run as a script, it rebuilds the core in place."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.errors import CCompilerError, ExecError, PlatformError

_DIRECTIVES = {
    "language_level": 3,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "show_performance_hints": False,
}
_SHARED = "zhtag.core._shared"  # Cython's own support code, compiled once for all the modules.
# No -march: a wheel must run on any CPU of its platform. The core chooses wider instructions when it loads.
_FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0"]
_NO_COMPILER = """
zhtag needs a C compiler and Python's headers to build its core. Install them, and try again:
  Debian, Ubuntu   sudo apt-get install gcc python3-dev
  Fedora, RHEL     sudo dnf install gcc python3-devel
  macOS            xcode-select --install
  Windows          Microsoft's C++ Build Tools
"""


def _extension(name: str, source: Path) -> Extension:
    return Extension(name, [str(source)], extra_compile_args=_FLAGS)


def _build(extensions: list[Extension], target: Path, scratch: Path) -> list[Path]:
    build: Any = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    build.build_lib = str(target)
    build.build_temp = str(scratch)
    build.parallel = os.cpu_count()
    build.force = True
    build.ensure_finalized()
    build.run()
    return list(map(Path, build.get_outputs()))


def _require_compiler(scratch: Path) -> None:
    """An empty module fails at once, and only for what the machine lacks."""
    source = scratch / "empty.c"
    source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_empty(void) { return NULL; }\n")
    try:
        _build([_extension("empty", source)], scratch, scratch)
    except (CCompilerError, ExecError, PlatformError) as error:
        raise SystemExit(f"{error}\n{_NO_COMPILER}") from None


def compile_core(root: Path, target: Path) -> list[Path]:
    """Writes the extension modules under `target`, and returns them."""
    # Cython looks for the .pxd files, and names the sources in tracebacks, from the working folder.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(root / "app"):
        scratch = Path(folder)
        _require_compiler(scratch)
        sources = [path for path in sorted(Path("zhtag/core").glob("*.py")) if path.stem != "__init__"]
        extensions = [_extension(f"zhtag.core.{path.stem}", path) for path in sources]
        translated = cythonize(
            [*extensions, _extension(_SHARED, scratch / "_shared.c")],
            build_dir=folder,
            compiler_directives=_DIRECTIVES,
            shared_utility_qualified_name=_SHARED,
            quiet=True,
        )
        return _build(translated, target, scratch)


class CoreHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            compile_core(root, root / "app")
            return
        self._built = tempfile.TemporaryDirectory()  # Lasts until the wheel is written.
        build_data.update(pure_python=False, infer_tag=True)
        for module in compile_core(root, Path(self._built.name)):
            build_data["force_include"][str(module)] = module.relative_to(self._built.name).as_posix()


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    compile_core(here, here / "app")
