"""The lexicon network in torch: characters, their pairs and listed words, into convolutions and a BiLSTM."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from zhtag.model.manifest import Head
from zhtag.text.arrays import Bools, Ids
from zhtag.text.document import CLS, PAD, SEP
from zhtag.text.lexicon import MATCH_BITS, Features, Lexicon, Words, match_bits
from zhtag_export.network.checkpoint import Checkpoint, LexiconConfig
from zhtag_export.network.lexicon_constants import EPSILON, LIMIT, MATCH_SCALE, SHUT
from zhtag_export.network.named import ModulesByName, ParametersByName
from zhtag_export.network.tagging import TaggingNetwork


def _normalised(hidden: Tensor) -> Tensor:
    return functional.layer_norm(hidden, hidden.shape[-1:], eps=EPSILON)


class _Encoder(nn.Module):
    """Several texts may share a row: nothing passes the special tokens between them."""

    def __init__(self, config: LexiconConfig) -> None:
        super().__init__()
        width = config.hidden_size
        self.dilations, self.dropout = config.dilations, 0.0
        self.characters = nn.Embedding(config.vocab_size, config.character_size)
        self.pairs = nn.Embedding(config.pair_count + 1, config.pair_size, sparse=True)
        self.from_characters = nn.Linear(config.character_size, width)
        self.from_pairs = nn.Linear(2 * config.pair_size, width, bias=False)
        self.from_matches = nn.Linear(MATCH_BITS, width, bias=False)
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, width) for _ in config.dilations)
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True) if config.recurrent else None

    def _dropped(self, hidden: Tensor) -> Tensor:
        if not self.training or not self.dropout:
            return hidden
        # A random byte for each value: on a CPU, torch's own dropout would take a fifth of the step.
        numbers = torch.empty(hidden.numel() // 8 + 1, dtype=torch.int64, device=hidden.device)
        draws = numbers.random_(-(2**63), None).view(torch.uint8)[: hidden.numel()].view(hidden.shape)
        cut = round(256 * self.dropout)
        return hidden * (draws >= cut).to(hidden.dtype).mul_(256 / (256 - cut))

    def _recur(self, lstm: nn.LSTM, hidden: Tensor, outside: Tensor) -> Tensor:
        shut = hidden.new_zeros(4 * lstm.hidden_size, 1)
        shut[: 2 * lstm.hidden_size] = SHUT  # torch orders the gates input, forget, cell, output.
        weights: list[Tensor] = list(lstm.parameters())
        weights[0], weights[4] = (torch.cat([each, shut], 1) for each in (weights[0], weights[4]))
        state = hidden.new_zeros(2, hidden.shape[1], lstm.hidden_size)
        inputs = torch.cat([hidden, outside.to(hidden.dtype)], 2)
        return torch.lstm(inputs, (state, state), weights, True, 1, 0.0, self.training, True, False)[0]

    def forward(self, tokens: Tensor, pairs: Tensor, matches: Tensor) -> Tensor:
        # Positions come first from here on, as the LSTM wants them.
        tokens, pairs, matches = (each.transpose(0, 1).contiguous() for each in (tokens, pairs, matches))
        outside = ((tokens == PAD) | (tokens == CLS) | (tokens == SEP))[..., None]
        inside = (~outside).float()
        hidden = self.from_characters(self.characters(tokens)) + self.from_pairs(self.pairs(pairs).flatten(2))
        hidden = self._dropped(
            hidden + functional.linear(matches.float(), MATCH_SCALE * self.from_matches.weight)
        )
        for convolution, reach in zip(self.convolutions, self.dilations, strict=True):
            seen = functional.hardtanh(_normalised(hidden), -LIMIT, LIMIT) * inside
            padded = functional.pad(seen, (0, 0, 0, 0, reach, reach))
            taps = torch.cat([padded[: -2 * reach], seen, padded[2 * reach :]], 2)
            hidden = hidden + self._dropped(convolution(taps).relu())
        if self.lstm is not None:
            with torch.autocast(hidden.device.type, enabled=False):
                hidden = hidden + self._dropped(self._recur(self.lstm, _normalised(hidden.float()), outside))
        return _normalised(hidden).transpose(0, 1).contiguous()


class LexiconNetwork(TaggingNetwork):
    def __init__(self, config: LexiconConfig, heads: dict[str, Head], lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon, self.feature_dropout = lexicon, 0.0
        self.encoder = _Encoder(config)
        self.heads = ModulesByName(
            {name: nn.Linear(config.hidden_size, len(head.labels)) for name, head in heads.items()}
        )
        self.transitions = ParametersByName({})

    @classmethod
    def from_checkpoint(cls, checkpoint: Checkpoint) -> Self:
        assert checkpoint.lexicon is not None
        return cls(checkpoint.config, checkpoint.heads, checkpoint.lexicon).filled(checkpoint.tensors)

    def features(self, rows: Ids) -> Features:
        """The service's own. In training some are left out, or the network would lean on them alone."""
        if not self.training or not self.feature_dropout:
            return self.lexicon.features(rows)

        def kept(count: int) -> Bools:
            return torch.rand(count).numpy() >= self.feature_dropout

        pairs, words = self.lexicon.pair_ids(rows), self.lexicon.words(rows.ravel())
        chosen = kept(len(words.starts))
        matches = match_bits(Words(words.starts[chosen], words.ends[chosen], words.kinds[chosen]), rows.shape)
        return Features(pairs * kept(pairs.size).reshape(pairs.shape), matches)

    def encode(self, rows: Tensor) -> Tensor:
        pairs, matches = self.features(rows.cpu().int().numpy())
        hidden: Tensor = self.encoder(
            rows, *(torch.from_numpy(each).to(rows.device) for each in (pairs, matches))
        )
        return hidden
