"""The edge networks of a model folder, made ready for the core."""

import io
import json
from collections.abc import Mapping
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from zhtag.core.edge_network import EdgeNetwork
from zhtag.errors import ModelError
from zhtag.model.folder import EDGES, WEIGHTS, ModelFolder
from zhtag.text.arrays import Floats
from zhtag.text.document import Document
from zhtag.text.lexicon import KINDS, TOKENS, Lexicon

WORDS = "words"  # For each words head, whether a word starts at a gap.
NAMES = "names"  # For an entities head, whether the token after a gap may be part of a name.

Arrays = Mapping[str, NDArray[Any]]

_PAIRS = "encoder.pairs.weight"
_AS_STORED = ("from_pairs", "dilations", "convolutions", "biases", "outputs", "output_biases")


class GapScorer:
    def __init__(
        self, stored: Arrays, lexicon: Lexicon, pair_vectors: NDArray[np.int8], pair_scales: Floats
    ) -> None:
        """The pairs' vectors are those of the lexicon network, as it stores them."""
        self.heads: list[str] = stored["heads"].tolist()
        arrays = {name: stored[name] for name in _AS_STORED}
        arrays |= {"pair_vectors": pair_vectors, "pair_scales": pair_scales}
        arrays["characters"] = stored["characters"] * stored["character_scales"][..., None]

        # A word has a row for each of its kinds. Few sets of kinds occur, so each set's rows are added now.
        is_used = np.zeros(TOKENS, np.bool_)
        is_used[lexicon.arrays()["kinds"]] = True
        has_kind = (is_used.nonzero()[0][:, None] >> np.arange(KINDS) & 1).astype(np.float32)
        arrays["kind_sets"] = is_used.cumsum(dtype=np.int32) - 1
        # Not a matrix product, which would wait for BLAS's threads to start.
        arrays["matches"] = np.einsum("sk,kpw->spw", has_kind, stored["matches"])
        self._network = EdgeNetwork(lexicon.pairs, lexicon.trie, arrays)

    def scores(self, document: Document) -> Floats:
        """[head, token]: the logit of the gap before each token."""
        return self._network.scores(document)


def _tensor(weights: bytes, name: str, kind: type[np.generic]) -> NDArray[Any]:
    """From a safetensors file: the size of a header, that header in JSON, and the tensors' bytes."""
    start = 8 + int.from_bytes(weights[:8], "little")
    entry = json.loads(weights[8:start])[name]
    low, high = entry["data_offsets"]
    return np.frombuffer(memoryview(weights)[start + low : start + high], kind).reshape(entry["shape"])


def open_edge_network(folder: ModelFolder, name: str) -> GapScorer | None:
    if EDGES not in folder.manifest.files or folder.lexicon is None:
        return None
    weights = folder.read(WEIGHTS)
    try:
        with np.load(io.BytesIO(folder.read(EDGES))) as archive:
            keys = [key for key in archive if key.startswith(f"{name}.")]
            stored = {key.removeprefix(f"{name}."): archive[key] for key in keys}
        vectors, scales = _tensor(weights, _PAIRS, np.int8), _tensor(weights, f"{_PAIRS}_scale", np.float32)
        return GapScorer(stored, folder.lexicon, vectors, scales.copy()) if stored else None
    except (KeyError, ValueError, BadZipFile) as error:
        raise ModelError(f"model folder {folder.path} is damaged: {EDGES}: {error}") from None
