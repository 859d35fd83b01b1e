"""Storing an encoder's matrices as int8, with a scale for each row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhtag.text.arrays import Floats

SCALE = "_scale"
# What the int8 graphs multiply as integers, and what is only stored so.
_LAYERS = ("bert.encoder.", "encoder.convolutions.", "encoder.from_matches.")
_TABLES = (
    "word_embeddings.weight",
    "pinyin_embeddings.weight",
    "encoder.characters.weight",
    "encoder.pairs.weight",
)


def quantize(tensors: dict[str, Floats]) -> dict[str, NDArray[Any]]:
    stored: dict[str, NDArray[Any]] = dict(tensors)
    for name, matrix in tensors.items():
        in_layer = name.startswith(_LAYERS) and matrix.ndim == 2
        if not in_layer and not name.endswith(_TABLES):
            continue
        largest = np.abs(matrix).max(axis=1)
        if in_layer:
            # x86 without VNNI adds two neighbouring uint8 × int8 products in 16 bits, and saturates.
            # Keeping each pair's sum within 128 rules that out, for half a bit of precision.
            pairs = np.add.reduceat(matrix, np.arange(0, matrix.shape[1], 2), axis=1)
            largest = np.maximum(largest, np.abs(pairs).max(axis=1))
        scale = np.maximum(largest / 127, 1e-12).astype(np.float32)
        stored[name] = np.rint(matrix / scale[:, None]).astype(np.int8)
        stored[name + SCALE] = scale
    return stored


def dequantize(stored: dict[str, NDArray[Any]]) -> dict[str, Floats]:
    tensors = dict(stored)
    for name, each in stored.items():
        if each.dtype == np.int8:
            tensors[name] = each * tensors.pop(name + SCALE)[:, None]
    return tensors
