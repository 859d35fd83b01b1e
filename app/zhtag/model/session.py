"""The onnxruntime session, on the device that was asked for or not at all."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from zhtag.errors import DeviceError, ModelError
from zhtag.model import cuda
from zhtag.model.backends import BACKENDS, Backend, PackedBackend
from zhtag.model.cores import usable_cores
from zhtag.model.cuda import cuda_devices
from zhtag.model.folder import GRAPHS, PACKED, WEIGHTS, ModelFolder
from zhtag.model.manifest import Precision
from zhtag.model.placement import Placement
from zhtag.model.probe import SAMPLE, difference, probe_rows
from zhtag.model.runtime import CUDA, Widener, load_on_cpu, load_on_cuda, onnxruntime
from zhtag.model.threads import BatchThreads
from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import encode

_SMALLEST_PART = 128  # Tokens. Waking a thread for fewer costs more than it saves.
_LARGEST_PART = 1536  # With more, the hidden states leave the cache.
_PROBE_WIDTH = 64  # The CPU runs the probe too, at every start.
_PROBE_LIMIT = 0.05  # Rounding to fp16 makes a difference under 0.01; an answer of zeros makes one over 1.

log = logging.getLogger("zhtag.session")


def output_name(head: str) -> str:
    return f"logits.{head}"


class Session:
    device_id: int | None = None  # Which GPU, among those that the process sees.
    shares_rows = False  # See `Backend`.

    def __init__(
        self,
        folder: ModelFolder,
        device: str = "auto",
        precision: Precision | None = None,
        threads: int | None = None,
    ) -> None:
        kind, _, number = Placement(device, precision).device.partition(":")
        self.threads = threads or usable_cores()
        self._side_by_side = BatchThreads(1)
        self._widen = Widener()
        reason = ""
        if kind != "cpu":
            try:
                self._start_on_cuda(folder, precision or "fp16", int(number or 0))
            except DeviceError as error:
                if kind == "cuda":
                    raise
                kind, reason = "cpu", f", since {error}"
        if kind == "cpu":
            self._start_on_cpu(folder, precision or "int8")
        self.shares_rows = self._backend.shares_rows
        self.provider: str = self._session.get_providers()[0]
        self.device = "cuda" if self.provider == CUDA else "cpu"
        place = self.provider if self.device_id is None else f"{self.provider} ({self.device_name})"
        level = logging.WARNING if reason and precision != "int8" and cuda_devices() else logging.INFO
        log.log(level, "model %s runs on %s in %s%s", folder.manifest.name, place, self.precision, reason)

    @property
    def device_name(self) -> str:
        """What opens another session on the same device: `cpu` or `cuda:N`."""
        return "cpu" if self.device_id is None else f"cuda:{self.device_id}"

    def _start_on_cpu(self, folder: ModelFolder, precision: Precision) -> None:
        self.precision, self.device_id = precision, None
        self._backend = _backend(folder)
        if self._backend.side_by_side:
            self._side_by_side = BatchThreads(self.threads)
        self._session = _open_cpu(folder, precision, self.threads // self._side_by_side.size)

    def _start_on_cuda(self, folder: ModelFolder, precision: Precision, device_id: int) -> None:
        if precision == "int8":
            raise DeviceError("CUDA is not used for int8, which runs on the CPU only")
        cuda.require(device_id)
        self.precision, self.device_id = precision, device_id
        packed = precision == "fp16" and PACKED in folder.manifest.files
        self._backend = PackedBackend(folder) if packed else _backend(folder)
        self._session = _open_cuda(folder, PACKED if packed else GRAPHS[precision], device_id)
        self._check_answer(folder)

    def _check_answer(self, folder: ModelFolder) -> None:
        """A session opens without cuDNN, or on a GPU that onnxruntime has no code for. Only a run tells."""
        width, heads = min(folder.manifest.window, _PROBE_WIDTH), list(folder.manifest.heads)
        rows = probe_rows(encode([SAMPLE], folder.character_ids).tokens, width)
        failure = f"{self.device_name} cannot run the model"
        try:
            logits = self.run(rows, heads)
        except ModelError as error:
            raise DeviceError(f"{failure} ({' '.join(str(error).split())})") from error
        reference = _open_cpu(folder, "fp32", self.threads, once=True)
        expected = reference.run(list(map(output_name, heads)), _backend(folder).inputs(rows))
        error_size = difference(logits, expected, rows)
        if not error_size <= _PROBE_LIMIT:
            raise DeviceError(
                f"{failure} (its answer in {self.precision} differs from the CPU's by {error_size:.0%}; "
                f"{_PROBE_LIMIT:.0%} is allowed)"
            )

    @property
    def batch_tokens(self) -> int:
        """A good size for a batch: a CPU gains nothing from more, and a GPU needs many."""
        return 32768 if self.device == "cuda" else self._backend.cpu_batch_tokens * self._side_by_side.size

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """Each head's logits, [row, position, label], for rows padded with 0."""
        count = min(self._side_by_side.size, input_ids.size // _SMALLEST_PART)
        if count and self._backend.side_by_side and self.device_id is None:
            count *= math.ceil(input_ids.size / (count * _LARGEST_PART))
        if (count := min(count, len(input_ids))) < 2:
            return self._run(input_ids, heads)
        parts = self._side_by_side.map(lambda rows: self._run(rows, heads), np.array_split(input_ids, count))
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def _run(self, rows: Ids, heads: Sequence[str]) -> list[Floats]:
        inputs = self._backend.inputs(rows)
        if isinstance(self._backend, PackedBackend):
            inputs |= self._backend.switches(heads)
        try:
            outputs = self._session.run(list(map(output_name, heads)), inputs)
        except Exception as error:  # onnxruntime's errors share no base class.
            if self.device_id is not None:
                cuda.raise_if_lost(self.device_id)
            raise ModelError(f"the model failed to run: {error}") from error
        logits = list(map(self._widen, outputs))
        if not all(np.isfinite(each).all() for each in logits):
            raise ModelError(f"the model gave numbers that are not finite in {self.precision}")
        return logits


def _backend(folder: ModelFolder) -> Backend:
    return BACKENDS[folder.manifest.architecture](folder)


def _open_cpu(
    folder: ModelFolder, precision: Precision, threads: int, once: bool = False
) -> onnxruntime.InferenceSession:
    files = folder.read(GRAPHS[precision]), folder.read(WEIGHTS)
    try:
        return load_on_cpu(*files, threads, once)
    except Exception as error:
        raise ModelError(f"model folder {folder.path} does not load: {error}") from error


def _open_cuda(folder: ModelFolder, graph: str, device_id: int) -> onnxruntime.InferenceSession:
    files = folder.read(graph), folder.read(WEIGHTS)
    try:
        session = load_on_cuda(*files, device_id)
    except Exception as error:
        raise cuda.not_live(error) from error
    if session.get_providers()[0] != CUDA:  # Without its libraries the provider is dropped silently.
        raise cuda.not_live("onnxruntime could not load its CUDA provider's libraries")
    return session
