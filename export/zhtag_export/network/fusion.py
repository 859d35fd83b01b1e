"""Glyph and pinyin embeddings, joined to the character's as in ChineseBERT (Sun et al., 2021)."""

import string
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from zhtag.text.arrays import Floats

_LETTERS = "-" + string.ascii_lowercase + "ê12345"  # The first pads.
_SPELLING = 8  # zhuang4 and a pad.
_LETTER_WIDTH = 128
# Brings new features down to the size of BERT's embeddings. Adam moves every weight of the join by about the
# rate, so larger inputs drown the characters within a few steps.
_SCALE = 0.02


class Fusion(nn.Module):
    """One linear layer over the three embeddings. It starts by passing the character's through alone."""

    glyphs: Tensor
    spellings: Tensor

    def __init__(self, width: int, glyphs: Floats | None, syllables: Sequence[str]) -> None:
        super().__init__()
        self.glyph = self.letters = None
        if glyphs is not None:
            self.register_buffer("glyphs", torch.tensor(glyphs - glyphs.mean(axis=0)), persistent=False)
            self.glyph = nn.Linear(glyphs.shape[1], width)
        if syllables:
            spellings = [
                [max(_LETTERS.find(letter), 0) for letter in each.ljust(_SPELLING)]
                for each in ("", *syllables)
            ]
            self.register_buffer("spellings", torch.tensor(spellings), persistent=False)
            self.letters = nn.Embedding(len(_LETTERS), _LETTER_WIDTH)
            self.convolution = nn.Conv1d(_LETTER_WIDTH, width, 2)
        self.join = nn.Linear(width * (1 + (glyphs is not None) + bool(syllables)), width)
        nn.init.eye_(self.join.weight)
        nn.init.zeros_(self.join.bias)

    def forward(self, vectors: Tensor, characters: Tensor, syllables: Tensor) -> Tensor:
        parts = [vectors]
        if self.glyph is not None:
            parts.append(_SCALE * self.glyph(self.glyphs[characters]))
        if self.letters is not None:
            present, places = torch.cat([syllables.new_zeros(1), syllables.flatten()]).unique(
                return_inverse=True
            )
            pooled = self.convolution(self.letters(self.spellings[present]).transpose(1, 2)).amax(dim=2)
            # Less the empty spelling's, so that what has no reading adds nothing.
            parts.append(_SCALE * (pooled - pooled[0])[places[1:].view_as(syllables)])
        joined: Tensor = self.join(torch.cat(parts, dim=-1))
        return joined

    @torch.no_grad()
    def tables(self, embeddings: nn.Embedding) -> dict[str, Tensor]:
        """The join is linear, so it folds into a table of characters plus a table of syllables."""
        vectors = embeddings.weight
        characters = torch.arange(len(vectors), device=vectors.device)
        table = self(vectors, characters, torch.zeros_like(characters))
        tables = {"bert.embeddings.word_embeddings.weight": table}
        if self.letters is not None:
            syllables = torch.arange(len(self.spellings), device=vectors.device)
            first = torch.zeros_like(syllables)
            tables["pinyin_embeddings.weight"] = self(vectors[first], first, syllables) - table[0]
        return tables
