"""Toned pinyin, for the models that read it. It rides in the high bits of a token."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from zhtag.text.arrays import Codes, Ids
from zhtag.text.folding import folds

# A token is character + syllable × SYLLABLE, so that windows and batches carry one array either way.
SYLLABLE = 1 << 16

# pypinyin's phrase matching slows down on long runs, so they are read in parts.
_HAN = "[〇㐀-鿿\U00020000-\U000323af]{1,200}"  # Compiled on first use, since wide ranges are slow.


def syllable_numbers(syllables: tuple[str, ...]) -> dict[str, int]:
    """0 is for what has no reading."""
    return {syllable: number for number, syllable in enumerate(syllables, 1)}


def _each(unreadable: str) -> Any:
    return list(unreadable)  # pypinyin would give one item for a whole run of them.


def read_syllables(codes: Codes, numbers: Mapping[str, int]) -> Ids:
    """Each character's syllable in its context: 乐 is yue4 in 音乐 and le4 in 快乐."""
    from pypinyin import Style, lazy_pinyin  # An extra, and slow to import.

    found = np.zeros(len(codes), np.int32)
    for run in re.finditer(_HAN, folds().take(codes).tobytes().decode("utf-32-le")):
        readings = lazy_pinyin(run[0], Style.TONE3, errors=_each, neutral_tone_with_five=True)
        found[run.start() : run.end()] = [numbers.get(reading, 0) for reading in readings]
    return found
