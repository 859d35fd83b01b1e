"""Keeping test sentences out of training text."""

import re
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from zhtag.text.arrays import Ids, code_points
from zhtag.text.document import BLANK, PAD
from zhtag_export.corpora.sentence import Sentence

_STOPS = re.compile("[。！？；!?;]+")
_SENTENCE = re.compile("[。！？；]+[”’』」）]*")
_TELLING = 10  # A shorter piece can turn up inside an unrelated sentence.


def split_sentences(sentence: Sentence) -> Iterator[Sentence]:
    """Cuts a paragraph after each full stop that lies in no span."""
    spans = (sentence.words or []) + (sentence.entities or [])
    inside = {at for start, end, _ in spans for at in range(start + 1, end)}
    start = 0
    for stop in _SENTENCE.finditer(sentence.text):
        if stop.end() not in inside and stop.end() < len(sentence.text):
            yield sentence.part(start, stop.end())
            start = stop.end()
    yield sentence.part(start, len(sentence.text)) if start else sentence


class HeldOut:
    """Test sets are often cut from the training corpus at other places, so pieces are compared, folded."""

    def __init__(self, texts: Iterable[str], character_ids: Ids) -> None:
        self._character_ids = character_ids
        self._pieces = {piece for text in texts for piece in self._folded_pieces(text)}
        self._long = AhoCorasick([piece for piece in self._pieces if len(piece) >= _TELLING])

    def _folded_pieces(self, text: str) -> Iterator[str]:
        for piece in _STOPS.split(text):
            ids = self._character_ids.take(code_points(piece))
            # Each token stands as a character of the astral planes, which have no surrogates.
            folded = (ids[(ids != PAD) & (ids != BLANK)] + 0x10000).tobytes().decode("utf-32-le")
            if len(folded) > 1:  # A lone closing quote is no sentence.
                yield folded

    def overlaps(self, text: str) -> bool:
        pieces = self._folded_pieces(text)
        return any(piece in self._pieces or self._long.find_matches_as_indexes(piece) for piece in pieces)
