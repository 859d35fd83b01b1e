"""The lexicon network as ONNX graphs. Hidden states are [position, row, feature], as the LSTM wants them."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto

from zhtag.model.backends import INPUT, MATCHES, PAIRS
from zhtag.model.manifest import Precision
from zhtag.text.document import SEP, UNK
from zhtag.text.lexicon import MATCH_BITS
from zhtag_export.convert.builder import Builder
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.lexicon_constants import EPSILON, LIMIT, MATCH_SCALE, SHUT
from zhtag_export.network.quantize import SCALE

_ZERO = 128  # As uint8.


class _FloatGraph(Builder):
    def number(self, value: object) -> str:
        return self.constant(value, np.float16 if self.half else np.float32)

    def floating(self, value: str) -> str:
        return self.op("Cast", value, to=TensorProto.FLOAT16 if self.half else TensorProto.FLOAT)

    def swapped(self, value: str) -> str:
        return self.op("Transpose", value, perm=[1, 0, 2])

    def normalised(self, hidden: str) -> str:
        scales = self.number([1] * self.config.hidden_size)
        return self.op("LayerNormalization", hidden, scales, epsilon=EPSILON)

    def pairs(self) -> str:
        """Rows are expanded after they are looked up, so that the table stays int8 in memory."""
        ids, table = self.swapped(self.input(PAIRS, TensorProto.INT32, 2)), "encoder.pairs.weight"
        scales = self.floating(self.op("Unsqueeze", self.raw(table + SCALE), self.constant([1])))
        rows = self.floating(self.op("Gather", self.raw(table), ids))
        vectors = self.op("Mul", rows, self.op("Gather", scales, ids))
        joined = self.op("Reshape", vectors, self.constant([0, 0, -1]))
        return self.op("MatMul", joined, self.weight("encoder.from_pairs.weight", transpose=True))

    def matches(self, bits: str) -> str:
        matrix = self.op(
            "Mul", self.weight("encoder.from_matches.weight", transpose=True), self.number(MATCH_SCALE)
        )
        return self.op("MatMul", self.swapped(self.floating(bits)), matrix)

    def taps(self, seen: str, reach: int, zero: str) -> str:
        """Each position's features, between those of the positions `reach` before and after it."""
        padded = self.op("Pad", seen, self.constant([reach, 0, 0, reach, 0, 0]), zero)
        before = self.op("Slice", padded, self.constant([0]), self.constant([-2 * reach]))
        after = self.op("Slice", padded, self.constant([2 * reach]), self.constant([2**62]))
        return self.op("Concat", before, seen, after, axis=2)

    def convolution(self, hidden: str, inside: str, reach: int, name: str) -> str:
        limited = self.op(
            "Max", self.op("Min", self.normalised(hidden), self.number(LIMIT)), self.number(-LIMIT)
        )
        return self.linear(self.taps(self.op("Mul", limited, inside), reach, self.number(0)), name)

    def lstm(self, hidden: str, inside: str) -> str:
        width = self.config.hidden_size // 2
        from_input, from_state, bias = self.lstm_weights("encoder.lstm", width)
        shut = np.tile(np.repeat([SHUT, 0, SHUT, 0], width)[:, None], (2, 1, 1))
        from_input = self.op("Concat", from_input, self.number(shut), axis=2)
        inputs = self.op("Concat", self.normalised(hidden), self.op("Sub", self.number(1), inside), axis=2)
        states = self.op(
            "LSTM", inputs, from_input, from_state, bias, direction="bidirectional", hidden_size=width
        )
        return self.op("Reshape", self.op("Transpose", states, perm=[0, 2, 1, 3]), self.constant([0, 0, -1]))

    def build(self) -> onnx.ModelProto:
        tokens = self.op("Transpose", INPUT, perm=[1, 0])
        is_text = [[token == UNK or token > SEP] for token in range(self.config.vocab_size)]
        inside = self.op("Gather", self.number(is_text), tokens)
        # Folded at load into one table.
        characters = self.linear(self.weight("encoder.characters.weight"), "encoder.from_characters")
        hidden = self.op("Add", self.op("Gather", characters, tokens), self.pairs())
        hidden = self.op("Add", hidden, self.matches(self.input(MATCHES, TensorProto.UINT8, MATCH_BITS)))
        for index, reach in enumerate(self.config.dilations):
            product = self.convolution(hidden, inside, reach, f"encoder.convolutions.{index}")
            hidden = self.op("Add", hidden, self.op("Relu", product))
        if self.config.recurrent:
            hidden = self.op("Add", hidden, self.lstm(hidden, inside))
        # Swapped first, or onnxruntime fuses the sum and the norm into a kernel that is four times slower.
        hidden = self.normalised(self.swapped(hidden))
        return self.model(lambda name: self.linear(hidden, f"heads.{name}"))


class _IntegerGraph(_FloatGraph):
    """The CPU's graph. The LSTM stays in fp32: onnxruntime's int8 one scales by the whole batch."""

    def product(self, values: str, scale: float, zero: str, name: str, *bias: str) -> str:
        matrix = self.op("Transpose", self.raw(f"{name}.weight"), perm=[1, 0])
        scales = self.number(scale), self.raw(f"{name}.weight{SCALE}")
        return self.op("MatMulIntegerToFloat", values, matrix, *scales, zero, "", *bias)

    def matches(self, bits: str) -> str:
        return self.product(
            self.swapped(bits), MATCH_SCALE, self.constant(0, np.uint8), "encoder.from_matches"
        )

    def convolution(self, hidden: str, inside: str, reach: int, name: str) -> str:
        step, zero = LIMIT / 127, self.constant(_ZERO, np.uint8)
        seen = self.op(
            "QuantizeLinear", self.op("Mul", self.normalised(hidden), inside), self.number(step), zero
        )
        return self.product(self.taps(seen, reach, zero), step, zero, name, self.raw(f"{name}.bias"))


def build_graph(checkpoint: Checkpoint, weights: Path, precision: Precision) -> onnx.ModelProto:
    kind = _IntegerGraph if precision == "int8" else _FloatGraph
    return kind(checkpoint, weights, half=precision == "fp16").build()
