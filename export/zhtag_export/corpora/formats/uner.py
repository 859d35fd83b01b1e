"""Universal NER's .iob2: on each line a number, a word, its tag and two more columns."""

import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.lines import blocks
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, join_words
from zhtag_export.corpora.tags import spans_of

UNER_ROW = re.compile(r"\d+\t([^\t]+)\t(O|[BI]-[^\t]+)\t[^\t]+\t[^\t]+\t*")


def read_uner(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for block in blocks(lines):
        rows = []
        for number, line in block:
            if match := UNER_ROW.fullmatch(line):
                rows.append(match)
            elif not line.startswith("#"):
                raise LineError(number, "expected a number, a word, a tag and two more columns")
        if rows:
            text, words = join_words([row[1] for row in rows])
            yield Sentence(text, block[0][0], words, None, spans_of([row[2] for row in rows], words))
