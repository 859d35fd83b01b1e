"""One network's graph, running on one device."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zhtag.errors import ModelError
from zhtag.model import cuda
from zhtag.model.backends import Backend, output_name
from zhtag.model.folder import ModelFolder
from zhtag.model.runtime import CUDA, load_on_cpu, load_on_cuda, onnxruntime
from zhtag.model.threads import BatchThreads
from zhtag.text.arrays import Floats, Ids

_CUDA_BATCH_TOKENS = 32768
_SMALLEST_PART = 128  # Tokens. Waking a thread for fewer costs more than it saves.
_LARGEST_PART = 1536  # With more, the hidden states leave the cache.


@dataclass(frozen=True)
class Hardware:
    gpu: int | None = None  # Among those that the process sees. None is the CPU.
    threads: int = 1  # On the CPU.
    once: bool = False  # A graph that runs only once on the CPU needs far less memory.


class Graph:
    def __init__(
        self, folder: ModelFolder, graph_file: str, weights_file: str, backend: Backend, hardware: Hardware
    ) -> None:
        self._backend, self._gpu = backend, hardware.gpu
        self.shares_rows = backend.shares_rows
        self._side_by_side = backend.side_by_side and hardware.gpu is None
        self._threads = BatchThreads(hardware.threads if self._side_by_side else 1)
        graph, weights = folder.read(graph_file), folder.read(weights_file)
        if hardware.gpu is not None:
            self._session = _open_on_cuda(graph, weights, hardware.gpu)
            self.batch_tokens = _CUDA_BATCH_TOKENS
            return
        try:
            self._session = load_on_cpu(graph, weights, hardware.threads // self._threads.size, hardware.once)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise ModelError(f"model folder {folder.path} does not load: {error}") from error
        self.batch_tokens = backend.cpu_batch_tokens * self._threads.size

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """Each head's logits, [row, position, label], for rows padded with 0."""
        count = self._part_count(input_ids)
        if count == 1:
            return self._run_part(input_ids, heads)
        parts = self._threads.map(lambda rows: self._run_part(rows, heads), np.array_split(input_ids, count))
        return [np.concatenate(each) for each in zip(*parts, strict=True)]

    def _part_count(self, rows: Ids) -> int:
        """The same number for each thread that is worth waking."""
        threads = min(self._threads.size, rows.size // _SMALLEST_PART)
        if not self._side_by_side or not threads:
            return 1
        parts_each = math.ceil(rows.size / (threads * _LARGEST_PART))
        return min(threads * parts_each, len(rows))

    def _run_part(self, rows: Ids, heads: Sequence[str]) -> list[Floats]:
        inputs = self._backend.inputs(rows) | self._backend.switches(heads)
        try:
            outputs = self._session.run(list(map(output_name, heads)), inputs)
        except Exception as error:
            if self._gpu is not None:
                cuda.raise_if_lost(self._gpu)
            raise ModelError(f"the model failed to run: {error}") from error
        return [each.astype(np.float32, copy=False) for each in outputs]


def _open_on_cuda(graph: bytes, weights: bytes, gpu: int) -> onnxruntime.InferenceSession:
    try:
        session = load_on_cuda(graph, weights, gpu)
    except Exception as error:
        raise cuda.not_live(error) from error
    if session.get_providers()[0] != CUDA:  # Without its libraries the provider is dropped silently.
        raise cuda.not_live("onnxruntime could not load its CUDA provider's libraries")
    return session
