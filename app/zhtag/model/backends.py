"""What differs between architectures when they are served. A folder's manifest chooses one."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhtag.model.folder import ModelFolder
from zhtag.model.manifest import Architecture
from zhtag.text.arrays import Ids

INPUT, PAIRS, MATCHES = "input_ids", "pair_ids", "matches"
KEPT, PLACES, LENGTHS, OFFSETS, STARTS = "kept", "places", "lengths", "token_offset", "starts"

Inputs = dict[str, NDArray[Any]]


def output_name(head: str) -> str:
    return f"logits.{head}"


def switch_name(head: str) -> str:
    """The packed graph's input that says whether to compute that head."""
    return f"wanted.{head}"


class Backend(ABC):
    cpu_batch_tokens: int  # For each thread, if they work side by side.
    # On a CPU, each thread takes its own rows of a batch, instead of a share of every product.
    side_by_side: bool
    shares_rows: bool  # Several windows may lie in one row, since nothing passes between them.

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder

    @abstractmethod
    def inputs(self, rows: Ids) -> Inputs:
        """The graph's inputs, for rows of tokens padded with 0."""

    def switches(self, wanted: Collection[str]) -> Inputs:
        """The inputs that say which heads to compute, if the graph has any."""
        return {}


class TransformerBackend(Backend):
    cpu_batch_tokens = 512
    side_by_side = False
    shares_rows = False

    def inputs(self, rows: Ids) -> Inputs:
        return {INPUT: rows}


class PackedBackend(TransformerBackend):
    """For the graph that drops the padding. The CPU finds where it is, so that the GPU never has to pause."""

    def switches(self, wanted: Collection[str]) -> Inputs:
        return {switch_name(head): np.array(head in wanted) for head in self._folder.manifest.heads}

    def inputs(self, rows: Ids) -> Inputs:
        real = rows > 0
        lengths = real.sum(axis=1, dtype=np.int32)
        kept = np.flatnonzero(real).astype(np.int32)
        return {
            INPUT: rows,
            KEPT: kept,  # Each token's place in the padded batch.
            PLACES: real.cumsum(dtype=np.int32).reshape(rows.shape) - 1,  # The way back.
            LENGTHS: lengths,
            OFFSETS: np.concatenate([kept, np.flatnonzero(~real)], dtype=np.int32).reshape(rows.shape),
            STARTS: np.concatenate([[0], lengths.cumsum()], dtype=np.int32),
        }


class LexiconBackend(Backend):
    cpu_batch_tokens = 4096  # Enough for short windows to fill the rows of long ones.
    side_by_side = True  # Its products are too small to share.
    shares_rows = True

    def inputs(self, rows: Ids) -> Inputs:
        assert self._folder.lexicon is not None
        pairs, matches = self._folder.lexicon.features(rows)
        return {INPUT: rows, PAIRS: pairs, MATCHES: matches}


BACKENDS: dict[Architecture, type[Backend]] = {
    "transformer": TransformerBackend,
    "lexicon": LexiconBackend,
}
