"""Writing a folder whole or not at all, and never over a user's files."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from zhtag.errors import FileError
from zhtag.model.folder import CHARACTERS, CONFIG, EDGES, LEXICON, MANIFEST

TAGGER, TENSORS = "tagger.json", "model.safetensors"
ADAPTER, ADAPTER_TENSORS = "adapter.json", "adapter.safetensors"
RECORD, CHECKPOINT = "training.json", "checkpoint"

# Each kind of folder has a JSON file that marks it, with a key that other programs' files of that name lack.
_KEYS = {MANIFEST: "format_version", TAGGER: "heads", ADAPTER: "format_version"}
_CHECKPOINT_FILES = {TAGGER, TENSORS, CONFIG, CHARACTERS, LEXICON, EDGES}
_OTHER_FILES = {MANIFEST: {CHECKPOINT}, TAGGER: _CHECKPOINT_FILES, ADAPTER: {ADAPTER_TENSORS}}


def work_folder(out: Path) -> Path:
    """Beside `out`, which is never seen half written."""
    return out.resolve().with_name(f"{out.resolve().name}.unfinished")


def _own_names(out: Path, marker: str) -> set[str]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        fields = json.loads((out / marker).read_bytes())
        if _KEYS[marker] in fields:
            return {marker, RECORD, *_OTHER_FILES[marker], *fields.get("files", ())}
    return set()


def check_destination(out: Path, marker: str = MANIFEST) -> None:
    """A folder may be replaced only if it is of the kind that `marker` shows, and holds nothing else."""
    if out.is_symlink() and not out.exists():
        raise FileError(f"{out} is a link that leads nowhere; choose another --out")
    if not out.exists():
        return
    problem = f"{out} exists and is not a model folder that this command wrote"
    if not out.is_dir():
        raise FileError(f"{problem}: it is a file; choose another --out")
    own = _own_names(out, marker)
    others = [each for each in out.iterdir() if each.name not in own]
    others += [each for each in out.glob(f"{CHECKPOINT}/*") if each.name not in _CHECKPOINT_FILES]
    if others:
        raise FileError(
            f"{problem}: it holds {min(others).relative_to(out)}; move that, or choose another --out"
        )


@contextmanager
def claimed(out: Path, marker: str = MANIFEST, inputs: Mapping[str, object] | None = None) -> Iterator[None]:
    """Checks before the work that it can end in `out`, and keeps other runs out meanwhile."""
    check_destination(out, marker)
    for option, path in (inputs or {}).items():
        if isinstance(path, Path) and path.exists() and path.resolve().is_relative_to(out.resolve()):
            raise FileError(
                f"--out {out} would replace the {option} that the run starts from; choose another"
            )
    work = work_folder(out)
    lock = FileLock(work / "lock", blocking=False)
    try:
        work.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=work.parent).close()
        lock.acquire()
    except Timeout:
        raise FileError(f"another run is writing {out}; wait for it, or choose another --out") from None
    except OSError as error:
        raise FileError(f"cannot write --out {out}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):  # It stays if it holds anything to resume from.
            (work / "lock").unlink(missing_ok=True)
            work.rmdir()


@contextmanager
def staged(out: Path, marker: str = MANIFEST) -> Iterator[Path]:
    """A new folder beside `out` that takes its place if the block succeeds.

    A checkpoint and record in `out` stay unless the block writes others, so that a model can be exported anew
    from its own checkpoint.
    """
    check_destination(out, marker)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        if out.exists():
            check_destination(out, marker)
            for name, copy in ((CHECKPOINT, shutil.copytree), (RECORD, shutil.copy2)):
                if (out / name).exists() and not (new / name).exists():
                    copy(out / name, new / name)
            out.rename(old)
        try:
            new.rename(out)
        finally:
            if old.exists() and not out.exists():
                old.rename(out)
