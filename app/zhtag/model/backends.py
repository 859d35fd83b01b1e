"""What differs between architectures when they are served. A folder's manifest chooses one."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import NDArray

from zhtag.model.folder import ModelFolder
from zhtag.model.manifest import Architecture
from zhtag.text.arrays import Ids

INPUT, PAIRS, MATCHES = "input_ids", "pair_ids", "matches"

Inputs = dict[str, NDArray[Any]]


class Backend(Protocol):
    cpu_batch_tokens: int
    # On a CPU, each thread takes its own rows of a batch, instead of a share of every product.
    side_by_side: bool

    def inputs(self, rows: Ids) -> Inputs:
        """The graph's inputs, for rows of tokens padded with 0."""


class TransformerBackend:
    cpu_batch_tokens = 512
    side_by_side = False

    def __init__(self, folder: ModelFolder) -> None:
        pass

    def inputs(self, rows: Ids) -> Inputs:
        return {INPUT: rows}


class LexiconBackend:
    cpu_batch_tokens = 4096
    side_by_side = True  # Its products are too small to share.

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
