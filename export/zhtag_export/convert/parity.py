"""Checking that an exported folder computes what its network does in torch."""

from dataclasses import replace

import torch
from safetensors.numpy import load_file

from zhtag.errors import ModelError
from zhtag.model.folder import PACKED, WEIGHTS, ModelFolder
from zhtag.model.manifest import Precision
from zhtag.model.probe import SAMPLE, difference, probe_rows
from zhtag.model.session import Session
from zhtag.text.arrays import Floats, Ids
from zhtag_export.convert.twin import run_twin
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.quantize import dequantize

# The largest error of the logits, relative to their spread. The first is for the graph alone, and the second
# for it in fp16; the others include the rounding of weights and activations.
_EXACT, _HALF = 1e-3, 0.02
_ROUNDED: dict[Precision, float] = {"fp32": 0.1, "fp16": 0.1, "int8": 0.2}


def _reference(checkpoint: Checkpoint, rows: Ids) -> list[Floats]:
    with torch.inference_mode():
        logits = build_network(checkpoint)(torch.tensor(rows).long())
    return [logits[head].numpy() for head in checkpoint.heads]


def check_parity(checkpoint: Checkpoint, folder: ModelFolder) -> dict[Precision, float]:
    """Each precision's root-mean-square error against the checkpoint, relative to the logits' spread."""
    rows = probe_rows(checkpoint.encode([SAMPLE]).tokens, checkpoint.window)
    original = _reference(checkpoint, rows)
    rounded = _reference(replace(checkpoint, tensors=dequantize(load_file(folder.path / WEIGHTS))), rows)

    def compare(logits: list[Floats], reference: list[Floats], limit: float, graph: str) -> float:
        error = difference(logits, reference, rows)
        if not error <= limit:
            raise ModelError(
                f"the {graph} graph differs from transformers by {error:.2%}; {limit:.1%} is allowed"
            )
        return error

    errors = {}
    for precision, limit in _ROUNDED.items():
        session = Session(folder, "cpu", precision, torch.get_num_threads())
        logits = session.run(rows, list(checkpoint.heads))
        if precision == "fp32":
            compare(logits, rounded, _EXACT, precision)
        errors[precision] = compare(logits, original, limit, precision)
    if PACKED in folder.manifest.files:
        compare(run_twin(folder, rows), rounded, _HALF, "packed")
    return errors
