"""The edge network in torch. zhtag.core.edge_network is the one that is served."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from zhtag.text.arrays import Floats, Ids
from zhtag.text.document import CLS, PAD, SEP
from zhtag.text.lexicon import KINDS, LENGTHS, PLACES, Lexicon, Words
from zhtag_export.network.checkpoint import Checkpoint

WIDTH = 32  # As the core is compiled.
_FEATURE_DROPOUT = 0.03
_CHARACTER_SPREAD = 0.3


def _match_counts(words: Words, gaps: int) -> Tensor:
    """For each gap, how many words of each kind and length start at it, span it or end at it."""
    sizes = words.ends - words.starts + 1
    stops = sizes.cumsum()
    places = np.ones(sizes.sum(), np.intp)
    places[stops - sizes], places[stops - 1] = 0, 2
    # Gap 0 lies after token 0.
    touched = np.arange(sizes.sum()) + (words.ends - stops).repeat(sizes)
    lengths = np.minimum(sizes - 3, LENGTHS - 1).repeat(sizes)
    cells = (touched * PLACES + places) * LENGTHS + lengths
    kinds = np.unpackbits(words.kinds.repeat(sizes).astype("<u2").view(np.uint8), bitorder="little")
    counts = torch.zeros(gaps * PLACES * LENGTHS, KINDS)
    counts.index_add_(0, torch.from_numpy(cells), torch.from_numpy(kinds).view(-1, KINDS).float())
    return counts.view(gaps, -1)


def _principal_components(table: Floats) -> Tensor:
    centred: Tensor = torch.from_numpy(table - table.mean(axis=0))
    components: Tensor = centred @ torch.linalg.eigh(centred.T @ centred)[1][:, -WIDTH:]
    padded: Tensor = functional.pad(components, (0, WIDTH - components.shape[1]))
    return padded * (_CHARACTER_SPREAD / components.std())


class EdgeNetwork(nn.Module):
    def __init__(self, model: Checkpoint, heads: Sequence[str], dilations: Sequence[int]) -> None:
        """`model` is the lexicon network. Its lexicon and its vectors of pairs are used as they are."""
        super().__init__()
        assert model.lexicon is not None
        self.lexicon: Lexicon = model.lexicon
        self.heads, self.dilations = list(heads), list(dilations)
        self.pair_vectors = torch.from_numpy(model.tensors["encoder.pairs.weight"])
        first = _principal_components(model.tensors["encoder.characters.weight"])
        self.characters = nn.Parameter(
            torch.stack([first, first.flip(1)], 1)
        )  # [token, left or right, WIDTH]
        self.from_pairs = nn.Linear(self.pair_vectors.shape[1], WIDTH, bias=False)
        self.from_matches = nn.Linear(PLACES * LENGTHS * KINDS, WIDTH, bias=False)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in dilations)
        self.outputs = nn.Linear(WIDTH, len(heads))

    def _features(self, tokens: Ids) -> tuple[Tensor, Tensor]:
        pairs, words = self.lexicon.pair_ids(tokens)[1:, 0], self.lexicon.words(tokens)
        if self.training:  # Or the network would lean on them alone.
            pairs = pairs * (torch.rand(len(pairs)).numpy() >= _FEATURE_DROPOUT)
            kept = torch.rand(len(words.starts)).numpy() >= _FEATURE_DROPOUT
            words = Words(words.starts[kept], words.ends[kept], words.kinds[kept])
        return self.pair_vectors[torch.from_numpy(pairs)], _match_counts(words, len(pairs))

    def forward(self, tokens: Ids) -> Tensor:
        """[gap, head], for the gap before each token but the first.

        Each line lies between CLS and SEP, with enough PAD after it that no convolution reaches the next.
        """
        left, right = torch.from_numpy(tokens[:-1]).long(), torch.from_numpy(tokens[1:]).long()
        inside = ((left != SEP) & (left != PAD) & (right != CLS)).float()[:, None]
        pairs, matches = self._features(tokens)
        rows = functional.embedding(torch.stack([2 * left, 2 * right + 1]), self.characters.view(-1, WIDTH))
        hidden = rows.sum(0) + self.from_pairs(pairs) + self.from_matches(matches)
        for convolution, reach in zip(self.convolutions, self.dilations, strict=True):
            hidden = hidden * inside
            padded = functional.pad(hidden, (0, 0, reach, reach))
            taps = torch.cat([padded[: -2 * reach], hidden, padded[2 * reach :]], 1)
            hidden = hidden + convolution(taps).relu()
        logits: Tensor = self.outputs(hidden)
        return logits

    def stored(self) -> dict[str, NDArray[Any]]:
        """As zhtag.model.edge_networks reads it."""
        state = {name: each.numpy() for name, each in self.state_dict().items()}
        layers = [f"convolutions.{layer}" for layer in range(len(self.dilations))]
        scales = np.maximum(np.abs(state["characters"]).max(axis=2) / 127, 1e-12)
        matches = state["from_matches.weight"].T.reshape(PLACES * LENGTHS, KINDS, WIDTH)
        arrays = {
            "heads": np.array(self.heads),
            "dilations": np.array(self.dilations, np.int32),
            "characters": np.rint(state["characters"] / scales[..., None]).astype(np.int8),
            "character_scales": scales,
            "from_pairs": state["from_pairs.weight"].T,
            "matches": matches.transpose(1, 0, 2),
            "convolutions": np.stack([state[f"{each}.weight"].T for each in layers]).reshape(
                -1, WIDTH, WIDTH
            ),
            "biases": np.stack([state[f"{each}.bias"] for each in layers]),
            "outputs": state["outputs.weight"],
            "output_biases": state["outputs.bias"],
        }
        return {name: each.copy(order="C") for name, each in arrays.items()}

    def start_from(self, stored: Mapping[str, NDArray[Any]]) -> None:
        """A head that `stored` lacks keeps its random weights."""
        state = {
            "characters": stored["characters"] * stored["character_scales"][..., None],
            "from_pairs.weight": stored["from_pairs"].T,
            "from_matches.weight": stored["matches"].transpose(1, 0, 2).reshape(-1, WIDTH).T,
            "outputs.weight": self.outputs.weight.detach().numpy(),
            "outputs.bias": self.outputs.bias.detach().numpy(),
        }
        for layer, taps in enumerate(stored["convolutions"].reshape(-1, 3 * WIDTH, WIDTH)):
            state[f"convolutions.{layer}.weight"] = taps.T
            state[f"convolutions.{layer}.bias"] = stored["biases"][layer]
        for row, head in enumerate(stored["heads"].tolist()):
            if head in self.heads:
                state["outputs.weight"][self.heads.index(head)] = stored["outputs"][row]
                state["outputs.bias"][self.heads.index(head)] = stored["output_biases"][row]
        self.load_state_dict({name: torch.tensor(each) for name, each in state.items()})
