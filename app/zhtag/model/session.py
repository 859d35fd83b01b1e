"""The onnxruntime session, on the device that was asked for or not at all."""

import contextlib
import io
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from zhtag.errors import DeviceError, ModelError
from zhtag.model.backends import BACKENDS
from zhtag.model.backends import INPUT as INPUT
from zhtag.model.cores import usable_cores
from zhtag.model.folder import GRAPHS, ModelFolder
from zhtag.model.manifest import Precision
from zhtag.model.threads import BatchThreads
from zhtag.text.arrays import Floats, Ids

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
import onnxruntime
from onnxruntime.datasets import get_example

Device = Literal["auto", "cuda", "cpu"]
CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_SMALLEST_PART = 128  # Tokens. Waking a thread for fewer costs more than it saves.

log = logging.getLogger("zhtag.session")


def output_name(head: str) -> str:
    return f"logits.{head}"


class Session:
    def __init__(
        self,
        folder: ModelFolder,
        device: Device = "auto",
        precision: Precision | None = None,
        threads: int | None = None,
    ) -> None:
        if device not in get_args(Device):
            raise DeviceError(f"device {device!r} is none of auto, cuda and cpu")
        if precision is not None and precision not in GRAPHS:
            raise DeviceError(f"precision {precision!r} is none of {', '.join(GRAPHS)}")
        self.threads = threads or usable_cores()
        self._backend = BACKENDS[folder.manifest.architecture](folder)
        self._side_by_side = BatchThreads(1)
        reason = ""
        if device != "cpu":
            try:
                self.precision: Precision = precision or "fp16"
                self._session = _open_cuda(folder, self.precision)
            except DeviceError as error:
                if device == "cuda":
                    raise
                device, reason = "cpu", f", since {error}"
        if device == "cpu":
            self.precision = precision or "int8"
            if self._backend.side_by_side:
                self._side_by_side = BatchThreads(self.threads)
            self._session = _open_cpu(folder, self.precision, self.threads // self._side_by_side.size)
        self.provider: str = self._session.get_providers()[0]
        self.device = "cuda" if self.provider == CUDA else "cpu"
        log.info("model %s runs on %s in %s%s", folder.manifest.name, self.provider, self.precision, reason)

    @property
    def batch_tokens(self) -> int:
        """A good size for a batch: a CPU gains nothing from more, and a GPU needs many."""
        return 32768 if self.device == "cuda" else self._backend.cpu_batch_tokens

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """Each head's logits, [row, position, label], for rows padded with 0."""
        count = min(self._side_by_side.size, len(input_ids), input_ids.size // _SMALLEST_PART)
        if count < 2:
            return self._run(input_ids, heads)
        parts = self._side_by_side.map(lambda rows: self._run(rows, heads), np.array_split(input_ids, count))
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def _run(self, rows: Ids, heads: Sequence[str]) -> list[Floats]:
        inputs = self._backend.inputs(rows)
        try:
            logits: list[Floats] = self._session.run(list(map(output_name, heads)), inputs)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise ModelError(f"the model failed to run: {error}") from error
        if not all(np.isfinite(each).all() for each in logits):
            raise ModelError(f"the model gave numbers that are not finite in {self.precision}")
        return logits


def _open(graph: str | Path, provider: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # Failures are raised, and reported once, by us.
    # Memory patterns are planned and kept for each input shape, and ours vary without end.
    options.enable_mem_pattern = False
    # Idle threads would spin after a run, on the cores that decoding and the event loop need just then.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)


def _open_cpu(folder: ModelFolder, precision: Precision, threads: int) -> onnxruntime.InferenceSession:
    try:
        return _open(folder.path / GRAPHS[precision], CPU, threads)
    except Exception as error:
        raise ModelError(f"model folder {folder.path} does not load: {error}") from error


def _open_cuda(folder: ModelFolder, precision: Precision) -> onnxruntime.InferenceSession:
    if precision == "int8":
        raise DeviceError("CUDA is not used for int8, which runs on the CPU only")
    if CUDA not in onnxruntime.get_available_providers():
        raise DeviceError("CUDA is not live: this build of onnxruntime has no CUDA provider")
    needs = "it needs an NVIDIA GPU, driver 580 or later, and zhtag's `cuda` extra"
    onnxruntime.set_default_logger_severity(4)
    # preload_dlls prints what it could not load.
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()
    # Without its libraries the provider is dropped silently. Trying a one-node model first spares a machine
    # without CUDA the time and memory of expanding the weights for nothing.
    for graph in (get_example("mul_1.onnx"), folder.path / GRAPHS[precision]):
        try:
            session = _open(graph, CUDA, 1)
        except Exception as error:
            raise DeviceError(f"CUDA is not live ({' '.join(str(error).split())}); {needs}") from error
        if session.get_providers()[0] != CUDA:
            cause = printed.getvalue().partition("\n")[0] or "onnxruntime could not start its CUDA provider"
            raise DeviceError(f"CUDA is not live ({cause}); {needs}")
    return session
