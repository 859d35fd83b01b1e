"""FinRE: on each line two companies, their relation and a sentence, with tabs between."""

import random
import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.formats.mentioned import mentions_of
from zhtag_export.corpora.lines import filled
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence

_NUMBER = "<N>"  # Stands for any number.


def is_finre(line: str) -> bool:
    match line.split("\t"):
        case [first, second, _, text]:
            return len(first) > 1 and len(second) > 1 and first in text and second in text
    return False


def _with_numbers(text: str) -> str:
    """A network should learn from digits, as users write them."""
    rng = random.Random(text)
    return re.sub(_NUMBER, lambda _: str(rng.randint(1, rng.choice((9, 30, 3000)))), text)


def read_finre(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    """A sentence has a line for each pair of its companies, and is given once, with them all."""
    sentences: dict[str, tuple[int, dict[str, str]]] = {}
    for number, line in filled(lines):
        columns = line.strip().split("\t")
        if len(columns) != 4:
            raise LineError(number, "expected two companies, a relation and a sentence, with tabs between")
        _, labels = sentences.setdefault(columns[3], (number, {}))
        labels |= dict.fromkeys(columns[:2], "ORG")
    for written, (number, labels) in sentences.items():
        text = _with_numbers(written)
        yield Sentence(text, number, entities=mentions_of(text, labels))
