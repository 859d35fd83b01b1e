"""Writing an ONNX graph node by node.

A graph holds no weights. It points into the folder's safetensors file, and onnxruntime folds the casts and
transposes once, at load, so that one file serves every precision.
"""

import itertools
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from zhtag.model.backends import INPUT, output_name
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.quantize import SCALE

_FUSED = {
    "Attention",
    "MultiHeadAttention",
    "PackedMultiHeadAttention",
    "SkipLayerNormalization",
    "BiasGelu",
    "MatMulIntegerToFloat",
}
_TYPES = {"F32": TensorProto.FLOAT, "I8": TensorProto.INT8}


def _stored_tensors(weights: Path) -> dict[str, TensorProto]:
    """References to a safetensors file, which is an 8-byte length, a JSON header, then the data."""
    with weights.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
    tensors = {}
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        tensor = TensorProto(name=name, data_type=_TYPES[entry["dtype"]], dims=entry["shape"])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in (("location", weights.name), ("offset", 8 + size + start), ("length", end - start)):
            tensor.external_data.add(key=key, value=str(value))
        tensors[name] = tensor
    return tensors


class Builder:
    half_logits = True  # In an fp16 graph. They halve the copy from a GPU.

    def __init__(self, checkpoint: Checkpoint, weights: Path, half: bool = False) -> None:
        self.checkpoint, self.config, self.half = checkpoint, checkpoint.config, half
        self.stored = _stored_tensors(weights)
        self.nodes: list[onnx.NodeProto] = []
        self._numbers = itertools.count()
        self.initializers: dict[str, TensorProto] = {}
        self.inputs: list[onnx.ValueInfoProto] = []
        self.input(INPUT, TensorProto.INT32)

    def input(self, name: str, kind: int, *sizes: int, axes: Sequence[str] = ("rows", "positions")) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, [*axes, *sizes]))
        return name

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{kind}_{next(self._numbers)}"
        domain = "com.microsoft" if kind in _FUSED else None
        self.nodes.append(helper.make_node(kind, inputs, [output], output, domain=domain, **attributes))
        return output

    def constant(self, value: object, dtype: type = np.int64) -> str:
        name = f"constant_{len(self.initializers)}"
        self.initializers[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def raw(self, name: str) -> str:
        self.initializers[name] = self.stored[name]
        return name

    def weight(self, name: str, transpose: bool = False) -> str:
        value = self.raw(name)
        if name + SCALE in self.stored:
            scale = self.op("Unsqueeze", self.raw(name + SCALE), self.constant([1]))
            value = self.op("Mul", self.op("Cast", value, to=TensorProto.FLOAT), scale)
        if transpose:
            value = self.op("Transpose", value, perm=[1, 0])
        return self.op("Cast", value, to=TensorProto.FLOAT16) if self.half else value

    def lstm_weights(self, name: str, width: int) -> tuple[str, str, str]:
        """A torch BiLSTM's, as ONNX takes them: for the input, for the state, and the biases."""
        # torch orders the gates input, forget, cell, output; ONNX orders them input, output, forget, cell.
        gates = self.constant(np.arange(4 * width).reshape(4, -1)[[0, 3, 1, 2]].ravel())

        def both(part: str) -> str:
            ways = (
                self.op("Gather", self.weight(f"{name}.{part}_l0{way}"), gates) for way in ("", "_reverse")
            )
            return self.op("Concat", *(self.op("Unsqueeze", way, self.constant([0])) for way in ways), axis=0)

        return (
            both("weight_ih"),
            both("weight_hh"),
            self.op("Concat", both("bias_ih"), both("bias_hh"), axis=1),
        )

    def linear(self, hidden: str, name: str) -> str:
        product = self.op("MatMul", hidden, self.weight(f"{name}.weight", transpose=True))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def model(self, logits_of: Callable[[str], str]) -> onnx.ModelProto:
        outputs = []
        kind = TensorProto.FLOAT16 if self.half and self.half_logits else TensorProto.FLOAT
        for name, head in self.checkpoint.heads.items():
            if kind == TensorProto.FLOAT16:  # On CUDA, even a cast to the same type is a kernel.
                output = self.op("Identity", logits_of(name), output=output_name(name))
            else:
                output = self.op("Cast", logits_of(name), to=kind, output=output_name(name))
            shape: list[str | int] = ["rows", "positions", len(head.labels)]
            outputs.append(helper.make_tensor_value_info(output, kind, shape))
        graph = helper.make_graph(self.nodes, "zhtag", self.inputs, outputs, list(self.initializers.values()))
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9, producer_name="zhtag")
