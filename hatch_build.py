"""Compiles zhtag.core for a wheel or an editable install. Run as a script, it rebuilds the core in place."""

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
_FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0"]
_NO_COMPILER = """
zhtag's core could not be compiled. It needs a C compiler and Python's headers:
  Debian, Ubuntu   sudo apt-get install gcc python3-dev
  Fedora, RHEL     sudo dnf install gcc python3-devel
  macOS            xcode-select --install
  Windows          Microsoft's C++ Build Tools
"""


def compile_core(root: Path, target: Path) -> list[Path]:
    """Writes the extension modules under `target`, and returns them."""
    os.chdir(root / "app")
    sources = [path for path in sorted(Path("zhtag/core").glob("*.py")) if path.stem != "__init__"]
    extensions = [
        Extension(f"zhtag.core.{path.stem}", [str(path)], extra_compile_args=_FLAGS) for path in sources
    ]
    with tempfile.TemporaryDirectory() as scratch:
        extensions.append(Extension(_SHARED, [str(Path(scratch, "_shared.c"))], extra_compile_args=_FLAGS))
        modules = cythonize(
            extensions,
            build_dir=scratch,
            compiler_directives=_DIRECTIVES,
            shared_utility_qualified_name=_SHARED,
            quiet=True,
        )
        build: Any = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
        build.build_lib, build.build_temp, build.parallel, build.force = (
            str(target),
            scratch,
            os.cpu_count(),
            True,
        )
        build.ensure_finalized()
        try:
            build.run()
        except (CCompilerError, ExecError, PlatformError) as error:
            raise SystemExit(f"{_NO_COMPILER}The compiler's error: {error}") from None
        finally:
            os.chdir(root)
    return list(map(Path, build.get_outputs()))


class CoreHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            compile_core(root, root / "app")
            return
        self._built = tempfile.TemporaryDirectory()
        build_data.update(pure_python=False, infer_tag=True)
        for module in compile_core(root, Path(self._built.name)):
            build_data["force_include"][str(module)] = module.relative_to(self._built.name).as_posix()


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    compile_core(here, here / "app")
