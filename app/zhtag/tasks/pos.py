"""Each word's part of speech."""

import numpy as np

from zhtag.errors import InputError
from zhtag.model.model import Model
from zhtag.tasks.options import listed
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Ranges
from zhtag.text.arrays import reduced
from zhtag.text.marks import IS_MARK

POS = "pos"
_PUNCTUATION = "w"


def pos_head(model: Model) -> str:
    if POS not in (classes := model.manifest.heads_of("classes")):
        raise InputError(f"pos: the model has no classes head {POS!r}; it has {listed(classes)}")
    return POS


def parts_of_speech(reading: Reading, words: Ranges) -> list[str]:
    starts, ends = words
    if not len(starts):
        return []
    labels = reading.model.manifest.heads[POS].labels
    # Log-probabilities are logits less a constant at each position, so the best sum is the same.
    best = reduced(np.add, reading.logits(POS), starts, ends).argmax(axis=1)
    if _PUNCTUATION in labels:
        only_marks = reduced(np.logical_and, IS_MARK.take(reading.document.shapes), starts, ends)
        best[only_marks] = labels.index(_PUNCTUATION)
    tags = [labels[each] for each in best.tolist()]

    matches = reading.matches
    if matches.entries:
        places = zip(matches.starts.tolist(), matches.ends.tolist(), strict=True)
        of_entries = {place: entry.pos for place, entry in zip(places, matches.entries, strict=True)}
        for word, place in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
            tags[word] = of_entries.get(place) or tags[word]
    return tags
