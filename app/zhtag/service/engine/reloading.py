"""The service's dictionary, kept in step with its files."""

import codecs
import logging
import os
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from zhtag.errors import FileError, ZhtagError
from zhtag.rules.dictionary import Dictionary
from zhtag.rules.dictionary_files import load_dictionary
from zhtag.service.engine.metrics import Metrics

_POLL_SECONDS = 0.5
_NOTHING = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

log = logging.getLogger("zhtag")


def _is_empty(path: Path) -> bool:
    with suppress(OSError):  # Loading the file will say what is wrong with it.
        return (
            path.is_file() and path.stat().st_size <= len(codecs.BOM_UTF8) and path.read_bytes() in _NOTHING
        )
    return False


class WatchedDictionary:
    """Polls, because change events do not cross container mounts or network file systems.

    The last good files are copied to the folder `copies`, for a worker that starts while they are broken.
    """

    def __init__(
        self, paths: Sequence[Path], encoding: str, metrics: Metrics, copies: Path | None = None
    ) -> None:
        self._paths, self._encoding, self._metrics = paths, encoding, metrics
        # Under their own names, which tell their format.
        self._copies = [copies / f"{index}-{path.name}" for index, path in enumerate(paths)] if copies else []
        self._stopping = threading.Event()
        self._loaded = self._stamps()
        self.current: Dictionary | None = None
        copied = bool(self._copies) and all(copy.exists() for copy in self._copies)
        self._may_be_empty = [_is_empty(path) for path in (self._copies if copied else paths)]
        if paths:
            try:
                self._load()
            except ZhtagError as error:
                if not copied:
                    raise
                self.current = load_dictionary(*self._copies, encoding=encoding)
                self._report(error)

    def start(self) -> None:
        if self._paths:
            threading.Thread(target=self._watch, name="dictionary", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _stamps(self) -> list[tuple[int, int, int] | None]:
        stamps: list[tuple[int, int, int] | None] = []
        for path in self._paths:
            try:
                status = path.stat()
                stamps.append((status.st_ino, status.st_ctime_ns + status.st_mtime_ns, status.st_size))
            except OSError:
                stamps.append(None)
        return stamps

    def _watch(self) -> None:
        previous = self._loaded
        while not self._stopping.wait(_POLL_SECONDS):
            stamps = self._stamps()
            # A file that changed since the last look may be half written.
            if stamps == previous != self._loaded:
                self._loaded = stamps
                try:
                    self._load()
                except ZhtagError as error:
                    self._report(error)
                else:
                    log.info("the dictionary was reloaded: %d entries", len(self.current or ()))
                    self._metrics.dictionary_broken.set(0)
            previous = stamps

    def _load(self) -> None:
        empty = [_is_empty(path) for path in self._paths]
        for path, is_empty, may_be in zip(self._paths, empty, self._may_be_empty, strict=True):
            if is_empty and not may_be:
                raise FileError(
                    f"{path} is empty, as in the middle of a save; to clear it, leave a blank line"
                )
        dictionary = load_dictionary(*self._paths, encoding=self._encoding)
        if self.current is not None and self._stamps() != self._loaded:
            raise FileError("a file changed while it was read")
        self._keep_copies()
        self.current, self._may_be_empty = dictionary, empty

    def _keep_copies(self) -> None:
        for path, copy in zip(self._paths, self._copies, strict=False):
            draft = copy.with_name(f"draft-{os.getpid()}")
            try:
                shutil.copyfile(path, draft)
                if self._stamps() == self._loaded:
                    draft.replace(copy)
            except OSError as error:
                log.warning("no copy of %s is kept for workers that start later: %s", path, error)

    def _report(self, error: ZhtagError) -> None:
        log.error("the dictionary was not reloaded, and the old one stays: %s", error)
        self._metrics.dictionary_broken.set(1)
