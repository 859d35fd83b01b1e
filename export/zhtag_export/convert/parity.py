"""Checking that an exported folder computes what its network does in torch."""

from dataclasses import replace

import numpy as np
import torch
from safetensors.numpy import load_file

from zhtag.errors import ModelError
from zhtag.model.folder import WEIGHTS, ModelFolder
from zhtag.model.manifest import Precision
from zhtag.model.session import Session
from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import CLS, SEP
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.quantize import dequantize

_SAMPLE = (
    "林晓舟昨天从杭州飞到成都，参加青禾科技公司的发布会。会上展示的QX350路由器售价1,280.50元，"
    "比去年便宜了两成。国家统计局说，今年前三季度全国居民人均收入继续增长，农村快于城镇。"
    "他说：“这部电影我看了三遍，还想再看。”下雨了 记得带伞 明天见"
)
# The largest error of the logits, relative to their spread. The first is for the graph alone; the others
# include the rounding of weights and activations.
_EXACT = 1e-3
_ROUNDED: dict[Precision, float] = {"fp32": 0.1, "fp16": 0.1, "int8": 0.2}


def _rows(checkpoint: Checkpoint) -> Ids:
    """Rows of several lengths, from one token to a whole window, so that padding is checked too."""
    tokens = checkpoint.encode([_SAMPLE]).tokens
    window = checkpoint.window
    rows = np.zeros((4, window), np.int32)
    for index, length in enumerate((window - 2, 1, window // 2, window // 4)):
        rows[index, : length + 2] = [CLS, *np.resize(np.roll(tokens, -26 * index), length), SEP]
    return rows


def _reference(checkpoint: Checkpoint, rows: Ids) -> Floats:
    with torch.inference_mode():
        logits = build_network(checkpoint)(torch.tensor(rows).long())
    return np.concatenate([each.numpy()[rows > 0] for each in logits.values()], axis=1)


def check_parity(checkpoint: Checkpoint, folder: ModelFolder) -> dict[Precision, float]:
    """Each precision's root-mean-square error against the checkpoint, relative to the logits' spread."""
    rows = _rows(checkpoint)
    original = _reference(checkpoint, rows)
    rounded = _reference(replace(checkpoint, tensors=dequantize(load_file(folder.path / WEIGHTS))), rows)

    def compare(logits: Floats, reference: Floats, limit: float, precision: Precision) -> float:
        error = float(np.sqrt(np.mean((logits - reference) ** 2)) / max(float(reference.std()), 1e-6))
        if not error <= limit:
            raise ModelError(
                f"the {precision} graph differs from transformers by {error:.2%}; {limit:.1%} is allowed"
            )
        return error

    errors = {}
    for precision, limit in _ROUNDED.items():
        outputs = Session(folder, "cpu", precision).run(rows, list(checkpoint.heads))
        logits = np.concatenate([each[rows > 0] for each in outputs], axis=1)
        if precision == "fp32":
            compare(logits, rounded, _EXACT, precision)
        errors[precision] = compare(logits, original, limit, precision)
    return errors
