"""Vectors from counts of contexts, scaled and factored as by Stratos, Collins and Hsu (2015)."""

import numpy as np
from scipy import sparse

from zhtag.text.arrays import Floats

_SMOOTHING = 4
_EXTRA_WIDTH, _ROUNDS = 48, 4  # Of the randomised factoring.


def vectors_from_counts(counts: sparse.csr_array, width: int, seed: int) -> Floats:
    """One for each row: the leading left singular vectors. A small text may have fewer than `width`."""
    roots = counts.sqrt()
    by_row = sparse.diags_array((roots.sum(1) + _SMOOTHING) ** -0.5)
    by_column = sparse.diags_array((roots.sum(0) + _SMOOTHING) ** -0.375)
    matrix = (by_row @ roots @ by_column).astype(np.float32).tocsr()
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], width + _EXTRA_WIDTH), np.float32)
    for _ in range(_ROUNDS):
        basis, _ = np.linalg.qr(matrix.T @ (matrix @ basis))
    left, _, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    vectors: Floats = left[:, :width]
    return vectors
