"""Cutting a document into the pieces that the model reads."""

import numpy as np

from zhtag.core.windows import Windows
from zhtag.text.arrays import Ints, code_points
from zhtag.text.characters import CODE_POINTS
from zhtag.text.document import Document
from zhtag.text.edges import CUT

SPECIAL_TOKENS = 2  # [CLS] and [SEP]
_CONTEXT = 6  # Units that the model also reads on each side of a stretch within a line.

_PUNCTUATION = np.zeros(CODE_POINTS, np.uint8)
_PUNCTUATION[code_points("。｡！!？?；;")] = 1  # Ends a sentence.
_PUNCTUATION[code_points("”’」』｣）)》】")] = 2  # Stays with the stop before it.


def windows(document: Document, size: int, stretches: tuple[Ints, Ints] | None = None) -> Ints:
    """A row for each window: its size, the start and end of its tokens, and those of its kept part.

    The kept parts cover each unit once, or each unit of the `stretches`. No window crosses a line.
    """
    if stretches is None:
        cuts = (document.edges == CUT).nonzero()[0]
        stretches = cuts[:-1], cuts[1:]
    return Windows(document, size, _PUNCTUATION).over(*stretches, _CONTEXT)
