"""Changing samples towards what users send: fragments, no punctuation, stray spaces, rare characters."""

import random
from collections.abc import Callable

import numpy as np

from zhtag.text.arrays import Bools, Ids, code_points
from zhtag.text.document import BLANK, UNK
from zhtag.text.pinyin import SYLLABLE
from zhtag_export.data.samples import BETWEEN_WORDS, EDGE, IGNORED, INSIDE, LABELS, TOKEN
from zhtag_export.recipes.plan import Augmentation


class Augmenter:
    def __init__(self, chances: Augmentation, character_ids: Ids, room: int) -> None:
        self._chances, self._room = chances, room
        self._is_mark = np.zeros(character_ids.max() + 1, np.bool_)
        self._is_mark[character_ids[code_points("，。！？；：、")]] = True
        self._is_mark[UNK] = False
        self._zhe, self._traditional_zhe = character_ids[code_points("着著")]

    def _marks(self, sample: Ids) -> Bools:
        """Punctuation that is part of no word or entity, and so can go."""
        marks: Bools = self._is_mark[sample[TOKEN] % SYLLABLE] & (sample[EDGE] != INSIDE)
        marks[:-1] &= sample[EDGE, 1:] != INSIDE
        return marks

    def __call__(self, sample: Ids, another: Callable[[], Ids], rng: random.Random) -> Ids:
        chances = self._chances
        shape = rng.random()
        if shape < chances.lone_clause:
            marks = [-1, *self._marks(sample).nonzero()[0].tolist(), sample.shape[1]]
            index = rng.randrange(len(marks) - 1)
            if marks[index + 1] - marks[index] > 2:
                sample = sample[:, marks[index] + 1 : marks[index + 1]]
        elif shape < chances.lone_clause + chances.several_sentences:
            while sample.shape[1] + (following := another()).shape[1] <= self._room:
                sample = np.concatenate([sample, following], axis=1)
        sample = sample.copy()
        if rng.random() < chances.no_final_stop and sample.shape[1] > 1 and self._marks(sample)[-1]:
            sample = sample[:, :-1]
        if rng.random() < chances.spaces_for_punctuation:
            marks_inside = self._marks(sample)[1:-1].nonzero()[0] + 1
            sample[TOKEN, marks_inside], sample[LABELS:, marks_inside] = BLANK, IGNORED
        elif rng.random() < chances.spaces_between_words:
            gaps = ((sample[EDGE, 1:] == BETWEEN_WORDS) & (sample[TOKEN, :-1] != BLANK)).nonzero()[0] + 1
            blank = np.full((len(sample), 1), IGNORED)
            blank[TOKEN], blank[EDGE] = BLANK, INSIDE
            sample = np.insert(sample, gaps[: self._room - sample.shape[1]].tolist(), blank, axis=1)
        if rng.random() < chances.unknown_characters:
            places = rng.choices(range(sample.shape[1]), k=1 + sample.shape[1] // 40)
            sample[TOKEN, places] += UNK - sample[TOKEN, places] % SYLLABLE
        # Folding cannot turn 著 into 着, since Simplified text has both.
        if rng.random() < chances.traditional_zhe and self._zhe != UNK:
            sample[TOKEN, sample[TOKEN] % SYLLABLE == self._zhe] += self._traditional_zhe - self._zhe
        return sample
