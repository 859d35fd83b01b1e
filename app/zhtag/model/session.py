"""A model running in onnxruntime, on the device that was asked for or not at all."""

import logging
from collections.abc import Sequence

import numpy as np

from zhtag.errors import DeviceError, ModelError
from zhtag.model import cuda
from zhtag.model.backends import BACKENDS, LexiconBackend, PackedBackend
from zhtag.model.batches import Runner
from zhtag.model.cores import usable_cores
from zhtag.model.folder import GRAPHS, JOINED_GRAPHS, JOINED_WEIGHTS, PACKED, WEIGHTS, ModelFolder
from zhtag.model.graph import Graph, Hardware
from zhtag.model.joined import Joined
from zhtag.model.manifest import Precision
from zhtag.model.placement import Placement
from zhtag.model.probe import SAMPLE, difference, probe_rows
from zhtag.model.runtime import CPU, CUDA
from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import encode

_PROBE_WIDTH = 64  # The CPU runs the probe too, at every start.
_PROBE_LIMIT = 0.05  # Rounding to fp16 makes a difference under 0.01; an answer of zeros makes one over 1.

log = logging.getLogger("zhtag.session")


class Session:
    device_id: int | None = None  # Which GPU, among those that the process sees.

    def __init__(
        self,
        folder: ModelFolder,
        device: str = "auto",
        precision: Precision | None = None,
        threads: int | None = None,
    ) -> None:
        kind, _, number = Placement(device, precision).device.partition(":")
        self.threads = threads or usable_cores()
        reason = ""
        if kind != "cpu":
            try:
                self._start_on_cuda(folder, precision or "fp16", int(number or 0))
            except DeviceError as error:
                if kind == "cuda":
                    raise
                kind, reason = "cpu", f", since {error}"
        if kind == "cpu":
            self._start(folder, precision or "int8", Hardware(threads=self.threads))
        self.shares_rows = self._network.shares_rows
        self.batch_tokens = self._network.batch_tokens
        self.device, self.provider = ("cpu", CPU) if self.device_id is None else ("cuda", CUDA)

        place = self.provider if self.device_id is None else f"{self.provider} ({self.device_name})"
        wastes_a_gpu = reason and precision != "int8" and cuda.cuda_devices()
        level = logging.WARNING if wastes_a_gpu else logging.INFO
        log.log(level, "model %s runs on %s in %s%s", folder.manifest.name, place, self.precision, reason)

    @property
    def device_name(self) -> str:
        """What opens another session on the same device: `cpu` or `cuda:N`."""
        return "cpu" if self.device_id is None else f"cuda:{self.device_id}"

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """Each head's logits, [row, position, label], for rows padded with 0."""
        logits = self._network.run(input_ids, heads)
        if not all(np.isfinite(each).all() for each in logits):
            raise ModelError(f"the model gave numbers that are not finite in {self.precision}")
        return logits

    def _start(self, folder: ModelFolder, precision: Precision, hardware: Hardware) -> None:
        self.precision, self.device_id = precision, hardware.gpu
        self._network = _open_network(folder, precision, hardware)

    def _start_on_cuda(self, folder: ModelFolder, precision: Precision, device_id: int) -> None:
        if precision == "int8":
            raise DeviceError("CUDA is not used for int8, which runs on the CPU only")
        cuda.require(device_id)
        self._start(folder, precision, Hardware(gpu=device_id))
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
        reference = _open_network(folder, "fp32", Hardware(threads=self.threads, once=True))
        error_size = difference(logits, reference.run(rows, heads), rows)
        if not error_size <= _PROBE_LIMIT:
            raise DeviceError(
                f"{failure} (its answer in {self.precision} differs from the CPU's by {error_size:.0%}; "
                f"{_PROBE_LIMIT:.0%} is allowed)"
            )


def _open_network(folder: ModelFolder, precision: Precision, hardware: Hardware) -> Runner:
    manifest = folder.manifest
    if hardware.gpu is not None and precision == "fp16" and PACKED in manifest.files:
        graph = Graph(folder, PACKED, WEIGHTS, PackedBackend(folder), hardware)
    else:
        graph = Graph(folder, GRAPHS[precision], WEIGHTS, BACKENDS[manifest.architecture](folder), hardware)
    if not manifest.joined:
        return graph
    partner = Graph(folder, JOINED_GRAPHS[precision], JOINED_WEIGHTS, LexiconBackend(folder), hardware)
    return Joined(graph, partner, manifest.joined)
