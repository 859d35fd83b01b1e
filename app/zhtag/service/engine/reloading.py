"""The service's dictionary, kept in step with its files."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from zhtag.errors import ZhtagError
from zhtag.service.engine.metrics import Metrics
from zhtag.text.dictionary_files import load_dictionary

_POLL_SECONDS = 0.5

log = logging.getLogger("zhtag")


class WatchedDictionary:
    """Polls, because change events do not cross container mounts or network file systems."""

    def __init__(self, paths: Sequence[Path], encoding: str, metrics: Metrics) -> None:
        self._paths, self._encoding, self._metrics = paths, encoding, metrics
        self._loaded = self._stamps()
        self.current = load_dictionary(*paths, encoding=encoding) if paths else None
        self._stopping = threading.Event()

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
                self._reload()
            previous = stamps

    def _reload(self) -> None:
        try:
            self.current = load_dictionary(*self._paths, encoding=self._encoding)
        except ZhtagError as error:
            log.error("the dictionary was not reloaded, and the old one stays: %s", error)
            self._metrics.dictionary_broken.set(1)
        else:
            log.info("the dictionary was reloaded: %d entries", len(self.current))
            self._metrics.dictionary_broken.set(0)
