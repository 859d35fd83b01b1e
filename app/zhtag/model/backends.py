"""What differs between architectures when they are served. A folder's manifest chooses one."""

from collections.abc import Callable, Collection
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from zhtag.model.folder import ModelFolder
from zhtag.model.manifest import Architecture
from zhtag.text.arrays import Ids

INPUT, PAIRS, MATCHES = "input_ids", "pair_ids", "matches"
KEPT, PLACES, LENGTHS, OFFSETS, STARTS = "kept", "places", "lengths", "token_offset", "starts"

Inputs = dict[str, NDArray[Any]]


def switch_name(head: str) -> str:
    """The packed graph's input that says whether to compute that head."""
    return f"wanted.{head}"


class Backend(Protocol):
    cpu_batch_tokens: int  # For each thread, if they work side by side.
    # On a CPU, each thread takes its own rows of a batch, instead of a share of every product.
    side_by_side: bool
    shares_rows: bool  # Several windows may lie in one row, since nothing passes between them.

    def inputs(self, rows: Ids) -> Inputs:
        """The graph's inputs, for rows of tokens padded with 0."""


class TransformerBackend:
    cpu_batch_tokens = 512
    side_by_side = False
    shares_rows = False

    def __init__(self, folder: ModelFolder) -> None:
        pass

    def inputs(self, rows: Ids) -> Inputs:
        return {INPUT: rows}


class PackedBackend(TransformerBackend):
    """For the graph that drops the padding. Made on a GPU, these would have to come back to size the rest."""

    def __init__(self, folder: ModelFolder) -> None:
        self._heads = tuple(folder.manifest.heads)

    def switches(self, wanted: Collection[str]) -> Inputs:
        return {switch_name(head): np.array(head in wanted) for head in self._heads}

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


class LexiconBackend:
    cpu_batch_tokens = 4096  # Enough for short windows to fill the rows of long ones.
    side_by_side = True  # Its products are too small to share.
    shares_rows = True

    def __init__(self, folder: ModelFolder) -> None:
        assert folder.lexicon is not None
        self._lexicon = folder.lexicon

    def inputs(self, rows: Ids) -> Inputs:
        pairs, matches = self._lexicon.features(rows)
        return {INPUT: rows, PAIRS: pairs, MATCHES: matches}


BACKENDS: dict[Architecture, Callable[[ModelFolder], Backend]] = {
    "transformer": TransformerBackend,
    "lexicon": LexiconBackend,
}
