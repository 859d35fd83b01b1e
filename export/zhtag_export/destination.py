"""Writing a folder whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zhtag.errors import FileError
from zhtag.model.folder import MANIFEST


def check_destination(out: Path, marker: str = MANIFEST) -> None:
    """A folder that holds files may be replaced only if `marker` shows it to be of the same kind."""
    if out.exists() and not (out.is_dir() and ((out / marker).exists() or not any(out.iterdir()))):
        raise FileError(
            f"{out} exists and is not a model folder that this command wrote; choose another --out"
        )


@contextmanager
def staged(out: Path, marker: str = MANIFEST) -> Iterator[Path]:
    """A new folder beside `out` that takes its place if the block succeeds, with `out`'s other files."""
    check_destination(out, marker)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        if out.exists():
            written = {each.name for each in new.iterdir()}
            shutil.copytree(
                out, new, dirs_exist_ok=True, ignore=lambda at, _: written if at == str(out) else ()
            )
            out.rename(old)
        try:
            new.rename(out)
        finally:
            if old.exists() and not out.exists():
                old.rename(out)
