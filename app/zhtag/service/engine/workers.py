"""What several workers share through a folder, so that one that replaces another is just like it."""

import itertools
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

from zhtag.errors import DeviceError, ModelError
from zhtag.model.cores import usable_cores
from zhtag.model.cuda import cuda_devices
from zhtag.model.folder import MANIFEST, open_folder
from zhtag.model.session import Session
from zhtag.service.settings import Settings
from zhtag.tagger import Tagger

log = logging.getLogger("zhtag")


def copy_model(model: Path | None, target: Path) -> None:
    """The workers load this copy, whatever becomes of the user's folder. They check it as they do."""
    folder = open_folder(model)
    target.mkdir()
    try:
        for file in folder.path.iterdir():
            if file.name in (MANIFEST, *folder.manifest.files):
                shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise ModelError(
            f"the workers' copy of the model cannot be made in {target.parent}: {error.strerror}; "
            "TMPDIR names another place"
        ) from None


def leave_with_supervisor(shared: Path) -> None:
    """A killed supervisor can neither stop its workers, which hold the port, nor remove its folder."""
    supervisor = multiprocessing.parent_process()
    assert supervisor, "only a worker has a supervisor"

    def wait_and_leave() -> None:
        supervisor.join()
        log.error("exiting: the supervisor has died")
        shutil.rmtree(shared, ignore_errors=True)  # The other workers are removing it too.
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait_and_leave, name="supervisor", daemon=True).start()


def take_number(shared: Path) -> int:
    """The lowest that no living worker has. The system frees its lock, however the process ends."""
    for number in itertools.count():
        file = os.open(shared / f"worker-{number}.lock", os.O_CREAT | os.O_RDWR)
        if _lock(file):
            break
        os.close(file)
    return number


def _lock(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def load_tagger(settings: Settings, worker: int = 0) -> Tagger:
    """Unless the settings name one GPU, the workers' numbers go round the visible ones."""
    folder = open_folder(settings.model)
    threads = settings.threads or max(usable_cores() // settings.workers, 1)
    if worker and settings.device in ("auto", "cuda") and (gpus := cuda_devices()) > 1:
        try:
            return Tagger(folder, Session(folder, f"cuda:{worker % gpus}", settings.precision, threads))
        except DeviceError as error:
            if settings.device == "cuda":
                raise
            log.warning("this worker does not get its own GPU: %s", error)
    return Tagger(folder, Session(folder, settings.device, settings.precision, threads))
