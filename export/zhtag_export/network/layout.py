"""Moving between rows that hold several samples and a row for each sample."""

import torch
from torch import Tensor


class Layout:
    def __init__(self, owners: Tensor, chosen: Tensor) -> None:
        """`owners` numbers each position's sample from 1. Only `chosen` positions move, and close up."""
        self._chosen = chosen
        _, self._sample, self.lengths = owners[chosen].unique(return_inverse=True, return_counts=True)
        # A sample's positions are adjacent, so its first is its smallest index.
        index = torch.arange(len(self._sample), device=owners.device)
        first = torch.full_like(self.lengths, len(index)).scatter_reduce(0, self._sample, index, "amin")
        self._place = index - first[self._sample]

    def apart(self, values: Tensor) -> Tensor:
        rows = values.new_zeros(len(self.lengths), int(self.lengths.max()), *values.shape[2:])
        return rows.index_put((self._sample, self._place), values[self._chosen])

    def together(self, rows: Tensor) -> Tensor:
        values = rows.new_zeros(*self._chosen.shape, *rows.shape[2:])
        return values.index_put((self._chosen,), rows[self._sample, self._place])
