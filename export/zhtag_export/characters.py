"""Character tables: which token each code point becomes."""

import numpy as np

from zhtag.text.arrays import Ids
from zhtag.text.document import UNK
from zhtag.text.folding import folds


def unify(character_ids: Ids) -> Ids:
    """Gives all widths, cases and scripts of a character one token: the folded form's, if it has one."""
    fold = folds()
    best = np.zeros_like(character_ids)
    np.maximum.at(best, fold, character_ids)
    return np.where(character_ids > UNK, character_ids, best)[fold]
