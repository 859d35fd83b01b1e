"""Choosing and hiding the characters that pre-training must restore."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from zhtag.text.arrays import Ids
from zhtag.text.document import BLANK
from zhtag_export.data.samples import EDGE, IGNORED, INSIDE, LABELS, TOKEN
from zhtag_export.recipes.plan import Masking

Word = tuple[int, ...]

RATE = 0.15
SPAN_SHARES = (0.4, 0.3, 0.2, 0.1)  # Of spans of one to four words, which average two.
# A span is followed by a word left alone, so spans never merge. Starting one with this chance covers RATE.
_SPAN_CHANCE = RATE / (2 - 2 * RATE)


class Masker:
    """Draws afresh each time that a sample comes round."""

    def __init__(self, masking: Masking, mask: int, similar: Callable[[Word], Sequence[Word]]) -> None:
        """`mask` is the mask token, and one more than the last character's."""
        self._masking, self._mask, self._similar = masking, mask, similar

    def _pieces(self, sample: Ids) -> list[tuple[int, int]]:
        """Characters or words. Special tokens, whitespace and unknown characters are never asked for."""
        plain = sample[TOKEN] > BLANK
        starts = (sample[EDGE] != INSIDE) | ~plain | (self._masking == "char")
        starts[1:] |= ~plain[:-1]
        starts[0] = True
        return [(a, b) for a, b in pairwise([*starts.nonzero()[0].tolist(), len(starts)]) if plain[a]]

    def _spans(self, pieces: list[tuple[int, int]], rng: random.Random) -> Iterator[list[tuple[int, int]]]:
        at = 0
        while at < len(pieces):
            if self._masking != "mac":
                if rng.random() < RATE:
                    yield [pieces[at]]
            elif rng.random() < _SPAN_CHANCE:
                (count,) = rng.choices(range(1, len(SPAN_SHARES) + 1), SPAN_SHARES)
                yield pieces[at : at + count]
                at += count
            at += 1

    def _random(self, size: int, rng: random.Random) -> Word:
        return tuple(rng.randrange(BLANK + 1, self._mask) for _ in range(size))

    def _hidden(self, word: Word, rng: random.Random) -> Word:
        if self._masking != "mac":
            return (self._mask,) * len(word)
        choices = self._similar(word)
        return rng.choice(choices) if choices else self._random(len(word), rng)

    def __call__(self, sample: Ids, rng: random.Random) -> Ids:
        """A copy with tokens changed, and the right ones in the first row of labels."""
        masked = sample.copy()
        masked[LABELS] = IGNORED
        for span in self._spans(self._pieces(sample), rng):
            fate = rng.random()
            for start, end in span:
                word = masked[LABELS, start:end] = tuple(sample[TOKEN, start:end].tolist())
                if fate < 0.8:
                    masked[TOKEN, start:end] = self._hidden(word, rng)
                elif fate < 0.9:
                    masked[TOKEN, start:end] = self._random(end - start, rng)
        return masked
