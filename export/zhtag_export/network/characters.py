"""Character tables: which token each code point becomes."""

import unicodedata
from collections.abc import Container, Mapping

import numpy as np

from zhtag.errors import ModelError
from zhtag.text.arrays import Ids
from zhtag.text.characters import CODE_POINTS, INVISIBLE, SPACE, shapes
from zhtag.text.document import BLANK, PAD, UNK
from zhtag.text.folding import folds

_SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
# Chinese BERTs lack the first six marks, and saw the rest mostly in full width.
_PREFERRED = dict(zip("“”‘’—…,;:!?()", "「」『』─⋯，；：！？（）", strict=True))


def unify(character_ids: Ids) -> Ids:
    """Gives all widths, cases and scripts of a character one token: the folded form's, if it has one."""
    fold = folds()
    best = np.zeros_like(character_ids)
    np.maximum.at(best, fold, character_ids)
    return np.where(character_ids > UNK, character_ids, best)[fold]


def _stand_in(character: str, known: Container[str]) -> str | None:
    """The vocabulary's character for a folded one."""
    category = unicodedata.category(character)
    bare = unicodedata.normalize("NFD", character)[0]
    wide = category == "Lo" and unicodedata.east_asian_width(character) == "W"
    general = {"L": "" if wide else "x", "N": "0", "S": "★", "P": "★"}.get(category[0], "")
    return next(
        (each for each in (_PREFERRED.get(character, ""), character, bare, general) if each in known), None
    )


def build_table(vocabulary: Mapping[str, int]) -> tuple[Ids, list[int]]:
    """A table for a BERT vocabulary, and the vocabulary's row for each token that the table reaches."""
    if missing := [token for token in _SPECIAL if token not in vocabulary]:
        raise ModelError(f"the base's vocabulary is not BERT's: it lacks {missing[0]}")
    rows = [vocabulary[token] for token in _SPECIAL] + [vocabulary.get("[unused1]", vocabulary["[SEP]"])]
    fold = folds()
    # A character that the vocabulary has only in another script or case takes that row.
    singles = sorted(
        (token for token in vocabulary if len(token) == 1), key=lambda each: fold[ord(each)] == ord(each)
    )
    known = {chr(fold[ord(token)]): vocabulary[token] for token in singles}
    known |= {token: vocabulary[token] for token in _PREFERRED.values() if token in vocabulary}

    table = np.full(CODE_POINTS, UNK, np.int32)
    tokens: dict[str, int] = {}
    for code in np.unique(fold[:0x32400]).tolist():
        if stand_in := _stand_in(chr(code), known):
            table[code] = tokens.setdefault(stand_in, len(rows) + len(tokens))
    table = table[fold]
    table[shapes() <= SPACE] = BLANK
    table[shapes() == INVISIBLE] = PAD
    return table, rows + [known[token] for token in tokens]
