"""Running a folder's packed graph on the CPU, which has no kernel for its attention."""

from collections.abc import Sequence

import numpy as np
import onnx
import onnx.parser

from zhtag.model.backends import PackedBackend, output_name
from zhtag.model.folder import PACKED, WEIGHTS, ModelFolder
from zhtag.model.runtime import load_on_cpu
from zhtag.text.arrays import Floats, Ids

# The operator as onnxruntime's schema defines it, from its own inputs alone: `offsets` lists the places of
# the tokens in the padded batch, then those of the padding, and `starts` says where each row begins.
_ATTENTION = """
<domain: "twin", opset_import: ["": 18, "com.microsoft": 1]>
PackedMultiHeadAttention <num_heads> (query, key, value, bias, offsets, starts) => (context) {
    first = Constant <value = int64[1] {0}> ()
    second = Constant <value = int64[1] {1}> ()
    last = Constant <value = int64[1] {-1}> ()
    tokens = Shape <end = 1> (query)
    order = Reshape(offsets, last)
    size = Shape(order)
    ordered, inverse = TopK <largest = 0> (order, size)
    shape = Shape(offsets)
    wrapped = Mod(inverse, tokens)
    places = Reshape(wrapped, shape)
    q = Gather(query, places)
    k = Gather(key, places)
    v = Gather(value, places)
    bounds = Shape(starts)
    ends = Slice(starts, second, bounds)
    begins = Slice(starts, first, last)
    lengths = Sub(ends, begins)
    padded = com.microsoft.MultiHeadAttention <num_heads: int = @num_heads> (q, k, v, bias, lengths)
    flat = Flatten <axis = 2> (padded)
    kept = Slice(order, first, tokens)
    context = Gather(flat, kept)
}
"""


def run_twin(folder: ModelFolder, rows: Ids, heads: Sequence[str] = ()) -> list[Floats]:
    """Logits of `heads`, or of all, from the stored graph, with only its attention replaced."""
    model, attention = onnx.load_from_string(folder.read(PACKED)), onnx.parser.parse_function(_ATTENTION)
    for node in model.graph.node:
        if node.op_type == attention.name:
            node.domain = attention.domain
    model.functions.append(attention)
    model.opset_import.add(domain=attention.domain, version=1)
    session = load_on_cpu(model.SerializeToString(), folder.read(WEIGHTS), 1, once=True)
    backend, heads = PackedBackend(folder), heads or list(folder.manifest.heads)
    outputs = session.run(list(map(output_name, heads)), backend.inputs(rows) | backend.switches(heads))
    return [each.astype(np.float32) for each in outputs]
