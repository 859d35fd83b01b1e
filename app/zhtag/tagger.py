"""The library's front door, and the code that the service runs."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, cast

from zhtag import tasks
from zhtag.errors import InputError, ModelError
from zhtag.model import forking
from zhtag.model.batches import Job, Runner, WindowQueue, run_batch
from zhtag.model.folder import EDGES, ModelFolder, open_folder
from zhtag.model.manifest import Precision
from zhtag.model.model import Model
from zhtag.model.names import portable_name
from zhtag.model.placement import Placement
from zhtag.tasks.methods import TasksOf, method
from zhtag.tasks.task import Task
from zhtag.tasks.words import granularities

if TYPE_CHECKING:
    from zhtag.model.session import Session

# More windows pack more tightly into rows. Unlike in the service, nobody waits here for a turn.
_SHARED_ROWS_TOKENS = 16_384

R = TypeVar("R")


class Tagger:
    """Tags one text, or many in batches. Threads may share it, and it survives pickling and forking."""

    segment = method(lambda: tasks.Segment)
    ner = method(lambda: tasks.Ner)
    analyze = method(lambda: tasks.Analyze)
    redact = method(lambda: tasks.Redact)
    restore = method(lambda: tasks.Restore)
    split = method(lambda: tasks.SplitText)
    keywords = method(lambda: tasks.FindKeywords)

    def __init__(self, folder: ModelFolder, runner: Runner | Placement) -> None:
        """With a `Placement`, a session is opened there when a task first needs one."""
        self.folder, self.manifest = folder, folder.manifest
        self.model = Model(folder)
        self._runner = runner
        self._opening: dict[int, threading.Lock] = {}  # By process: a fork may copy a lock that is held.
        if not isinstance(runner, Placement):
            forking.watch(runner, folder.manifest)

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        device: str = "auto",
        *,
        precision: Precision | None = None,
        threads: int | None = None,
    ) -> Self:
        """Opens a model.

        Args:
            model: `fast`, the default; `open`; `base`; or a model folder.
            device: `auto`, `cpu`, `cuda` or `cuda:N`. The last two fail if CUDA is not live.
            precision: `int8`, `fp32` or `fp16`. By default, fp16 on CUDA and int8 on a CPU.
            threads: How many CPU threads the network may use. By default, one for each core.
        """
        tagger = cls(open_folder(model), Placement(device, precision, threads))
        # Words from an edge network need no session, and opening one would triple the start-up time.
        if EDGES not in tagger.manifest.files or device.startswith("cuda"):
            tagger._open()
        return tagger

    @property
    def schemas(self) -> dict[str, list[str]]:
        """Each name that `schema` takes, with its labels."""
        from zhtag.tasks.entities.task import schemas  # Words need none of its imports.

        return schemas(self.model)

    @property
    def granularities(self) -> list[str]:
        """Each name that `granularity` takes."""
        return granularities(self.model)

    @property
    def session(self) -> "Session":
        if isinstance(self._runner, Placement) or forking.is_inherited(self._runner):
            self._open()
        return cast("Session", self._runner)  # Only training gives another kind of runner.

    def _open(self) -> None:
        from zhtag.model.session import Session  # It imports onnxruntime.

        with self._opening.setdefault(os.getpid(), threading.Lock()):
            if isinstance(self._runner, Placement) or forking.is_inherited(self._runner):
                place = self._placement()
                self._runner = Session(self.folder, place.device, place.precision, place.threads)
                forking.watch(self._runner, self.manifest)

    def _placement(self) -> Placement:
        if isinstance(self._runner, Placement):
            return self._runner
        session = cast("Session", self._runner)
        return Placement(session.device_name, session.precision, session.threads)

    def __reduce__(self) -> tuple[Callable[..., "Tagger"], tuple[object, ...]]:
        """A pickle says how to load the model again."""
        checksums = tuple(sorted(self.manifest.files.items()))
        return _load_again, (type(self), portable_name(self.folder.path), checksums, self._placement())

    def one_or_many(self, text: str | Iterable[str], task: Task[R]) -> R | list[R]:
        if isinstance(text, str):
            return self.run([text], task)[0]
        if not isinstance(text, Iterable) or isinstance(text, bytes):
            raise InputError(f"text is a string or an iterable of strings, not {type(text).__name__}")
        return self.run(list(text), task)

    def run(self, texts: Sequence[str], task: Task[R]) -> list[R]:
        results = task.answer_directly(self.model, texts)
        return task.answer(self.model, self.infer(texts, task)) if results is None else results

    def infer(self, texts: Sequence[str], task: Task[object]) -> Job:
        """A job with its logits, which a task can answer from any number of times."""
        job = self.prepare(texts, task)
        if job.waiting:
            session, queue = self.session, WindowQueue()
            queue.add(job)
            budget = max(session.batch_tokens, _SHARED_ROWS_TOKENS if session.shares_rows else 0)
            while queue:
                run_batch(session, queue.take(budget))
        return job

    def prepare(self, texts: Sequence[str], task: Task[object]) -> Job:
        """All that comes before the network. A bad text or option fails here, before it can share a batch."""
        return self.model.job(task.readable(texts), task.heads(self.model), task.may_skip_clauses)


TASKS = TasksOf(Tagger)


@lru_cache(maxsize=2)  # A process pool unpickles its function for every task.
def _load_again(
    kind: type[Tagger], model: str, checksums: tuple[tuple[str, str], ...], place: Placement
) -> Tagger:
    tagger = kind.load(model, place.device, precision=place.precision, threads=place.threads)
    if tagger.manifest.files != dict(checksums):
        raise ModelError(f"the model {model} has changed since its tagger was pickled")
    return tagger
