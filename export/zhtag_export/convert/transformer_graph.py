"""BERT as ONNX graphs of fused operators, written directly: tracing and optimising fuses no attention."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper

from zhtag.model.backends import INPUT, KEPT, LENGTHS, OFFSETS, PLACES, STARTS, switch_name
from zhtag.model.manifest import Precision
from zhtag.text.pinyin import SYLLABLE
from zhtag_export.convert.builder import Builder
from zhtag_export.network.checkpoint import LSTM_WIDTH, Checkpoint, extra
from zhtag_export.network.quantize import SCALE


class _FloatGraph(Builder):
    """The plain graph, for fp32 and fp16: hidden states are [row, position, feature]."""

    half_logits = False  # Earlier releases run this graph too, and expect fp32.

    def norm_weights(self, name: str) -> tuple[str, str]:
        return self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")

    def pack(self, padded: str) -> str:
        return padded

    def unpack(self, hidden: str) -> str:
        return hidden

    def product(self, hidden: str, name: str) -> str:
        return self.op("MatMul", hidden, self.weight(f"{name}.weight", transpose=True))

    def attention_bias(self, name: str) -> str:
        return self.op("Concat", *(self.weight(f"{each}.bias") for each in _projections(name)), axis=0)

    def attention(self, hidden: str, lengths: str, name: str) -> str:
        matrices = [self.weight(f"{each}.weight", transpose=True) for each in _projections(name)]
        inputs = hidden, self.op("Concat", *matrices, axis=1), self.attention_bias(name), lengths
        return self.op("Attention", *inputs, num_heads=self.config.num_attention_heads)

    def residual(self, hidden: str, skip: str, name: str) -> str:
        inputs = self.product(hidden, f"{name}.dense"), skip, *self.norm_weights(name)
        bias = self.weight(f"{name}.dense.bias")
        return self.op("SkipLayerNormalization", *inputs, bias, epsilon=self.config.layer_norm_eps)

    def embeddings(self) -> str:
        name = "bert.embeddings"
        characters = self.weight(f"{name}.word_embeddings.weight")
        if extra(self.config, "syllables"):
            step = self.constant(SYLLABLE, np.int32)
            syllables = self.op("Div", INPUT, step)
            words = self.op("Gather", characters, self.op("Sub", INPUT, self.op("Mul", syllables, step)))
            words = self.op(
                "Add", words, self.op("Gather", self.weight("pinyin_embeddings.weight"), syllables)
            )
        else:
            words = self.op("Gather", characters, INPUT)
        segment = self.op("Gather", self.weight(f"{name}.token_type_embeddings.weight"), self.constant(0))
        table = self.op("Add", self.weight(f"{name}.position_embeddings.weight"), segment)
        positions = self.op("Slice", table, self.constant([0]), self.op("Shape", INPUT, start=1))
        total = self.op("Add", words, positions)
        return self.op(
            "LayerNormalization", total, *self.norm_weights(name), epsilon=self.config.layer_norm_eps
        )

    def lstm(self, padded: str, lengths: str, name: str) -> str:
        """Given the lengths, the backward pass starts at each row's last token and not in its padding."""
        inputs = self.op("Transpose", padded, perm=[1, 0, 2]), *self.lstm_weights(name, LSTM_WIDTH), lengths
        states = self.op("LSTM", *inputs, direction="bidirectional", hidden_size=LSTM_WIDTH)
        return self.op("Reshape", self.op("Transpose", states, perm=[2, 0, 1, 3]), self.constant([0, 0, -1]))

    def head(self, hidden: str, lengths: str, name: str) -> str:
        if name in extra(self.config, "lstm_heads"):
            hidden = self.pack(self.lstm(self.unpack(hidden), lengths, f"lstms.{name}"))
        return self.unpack(self.linear(hidden, f"heads.{name}"))

    def lengths(self) -> str:
        self.real = self.op("Greater", INPUT, self.constant(0, np.int32))
        counts = self.op("Cast", self.real, to=TensorProto.INT32)
        return self.op("ReduceSum", counts, self.constant([1]), keepdims=0)

    def build(self) -> onnx.ModelProto:
        lengths = self.lengths()
        hidden = self.pack(self.embeddings())
        for index in range(self.config.num_hidden_layers):
            layer = f"bert.encoder.layer.{index}"
            context = self.attention(hidden, lengths, f"{layer}.attention.self")
            hidden = self.residual(context, hidden, f"{layer}.attention.output")
            inner = self.product(hidden, f"{layer}.intermediate.dense")
            inner = self.op("BiasGelu", inner, self.weight(f"{layer}.intermediate.dense.bias"))
            hidden = self.residual(inner, hidden, f"{layer}.output")

        return self.model(lambda name: self.head(hidden, lengths, name))


class _PackedGraph(_FloatGraph):
    """The GPU's graph, in fp16. Hidden states are [token, feature] throughout, and attention is fused."""

    half_logits = True

    def __init__(self, checkpoint: Checkpoint, weights: Path) -> None:
        super().__init__(checkpoint, weights, half=True)
        for name, axis in ((KEPT, "tokens"), (LENGTHS, "rows"), (STARTS, "bounds")):
            self.input(name, TensorProto.INT32, axes=[axis])
        for name in (PLACES, OFFSETS):
            self.input(name, TensorProto.INT32)

    def lengths(self) -> str:
        return LENGTHS

    def pack(self, padded: str) -> str:
        return self.op("Gather", self.op("Flatten", padded, axis=2), KEPT)

    def unpack(self, hidden: str) -> str:
        return self.op("Gather", hidden, PLACES)

    def attention(self, hidden: str, lengths: str, name: str) -> str:
        # Given as one matrix, they would get flash attention only in rows of over 512 tokens.
        projected = [self.product(hidden, each) for each in _projections(name)]
        inputs = *projected, self.attention_bias(name), OFFSETS, STARTS
        return self.op("PackedMultiHeadAttention", *inputs, num_heads=self.config.num_attention_heads)

    def head(self, hidden: str, lengths: str, name: str) -> str:
        """Behind a switch, since onnxruntime runs every node, whichever outputs are asked for."""
        first = len(self.nodes)
        logits = super().head(hidden, lengths, name)
        on = self.branch(first, logits)
        nothing = np.zeros((0, 0, len(self.checkpoint.heads[name].labels)))
        off = self.branch(first, self.op("Identity", self.constant(nothing, np.float16)))
        switch = self.input(switch_name(name), TensorProto.BOOL, axes=[])
        return self.op("If", switch, then_branch=on, else_branch=off)

    def branch(self, first: int, output: str) -> onnx.GraphProto:
        """Moves the nodes from `first` on into a graph of their own."""
        nodes, self.nodes = self.nodes[first:], self.nodes[:first]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT16, None)]
        return helper.make_graph(nodes, output, [], outputs)


class _IntegerGraph(_FloatGraph):
    """The CPU's graph. Outside attention, hidden states are [token, feature], so padding costs nothing."""

    def __init__(self, checkpoint: Checkpoint, weights: Path) -> None:
        super().__init__(checkpoint, weights)
        self.quantized: dict[str, tuple[str, str]] = {}
        self.kept = self.places = ""

    def pack(self, padded: str) -> str:
        if not self.kept:
            flat = self.op("Reshape", self.real, self.constant([-1]))
            self.kept = self.op("Squeeze", self.op("NonZero", flat), self.constant([0]))
            # Padding takes the place of the token before it; attention masks it.
            count = self.op("CumSum", self.op("Cast", flat, to=TensorProto.INT64), self.constant(0))
            self.places = self.op("Reshape", self.op("Sub", count, self.constant(1)), self.op("Shape", INPUT))
        return self.op("Gather", self.op("Flatten", padded, axis=2), self.kept)

    def unpack(self, hidden: str) -> str:
        return self.op("Gather", hidden, self.places)

    def product(self, hidden: str, name: str) -> str:
        # A scale for each token, not the stock one for the whole batch: that would make a text's logits
        # depend on its neighbours.
        one, zero = self.constant(1, np.float32), self.constant(128, np.uint8)
        if hidden not in self.quantized:
            high, low = (self.op(kind, hidden, self.constant([1])) for kind in ("ReduceMax", "ReduceMin"))
            scale = self.op("Max", high, self.op("Neg", low), self.constant(1e-12, np.float32))
            scale = self.op("Div", scale, self.constant(127, np.float32))
            self.quantized[hidden] = (
                self.op("QuantizeLinear", self.op("Div", hidden, scale), one, zero),
                scale,
            )
        values, scale = self.quantized[hidden]
        matrix = self.op("Transpose", self.raw(f"{name}.weight"), perm=[1, 0])
        product = self.op(
            "MatMulIntegerToFloat", values, matrix, one, self.raw(f"{name}.weight{SCALE}"), zero
        )
        return self.op("Mul", product, scale)

    def residual(self, hidden: str, skip: str, name: str) -> str:
        # On a CPU these three take less than half the time of SkipLayerNormalization.
        dense = self.op("Add", self.product(hidden, f"{name}.dense"), self.weight(f"{name}.dense.bias"))
        inputs = self.op("Add", dense, skip), *self.norm_weights(name)
        return self.op("LayerNormalization", *inputs, epsilon=self.config.layer_norm_eps)

    def attention(self, hidden: str, lengths: str, name: str) -> str:
        projected = [self.unpack(self.product(hidden, each)) for each in _projections(name)]
        inputs = *projected, self.attention_bias(name), lengths
        return self.pack(self.op("MultiHeadAttention", *inputs, num_heads=self.config.num_attention_heads))


def _projections(name: str) -> list[str]:
    return [f"{name}.{part}" for part in ("query", "key", "value")]


def build_packed_graph(checkpoint: Checkpoint, weights: Path) -> onnx.ModelProto:
    return _PackedGraph(checkpoint, weights).build()


def build_graph(checkpoint: Checkpoint, weights: Path, precision: Precision) -> onnx.ModelProto:
    if precision == "int8":
        return _IntegerGraph(checkpoint, weights).build()
    return _FloatGraph(checkpoint, weights, half=precision == "fp16").build()
