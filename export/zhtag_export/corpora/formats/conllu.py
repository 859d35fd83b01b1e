"""CoNLL-U: words with their universal parts of speech."""

import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.lines import blocks
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, join_words, with_labels

CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}\t*")


def read_conllu(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for block in blocks(lines):
        rows = []
        for number, line in block:
            if line.startswith("#"):
                continue
            columns = line.split("\t")
            if not CONLLU_ROW.fullmatch(line) or not columns[1].strip():
                raise LineError(number, "expected CoNLL-U's ten columns, separated by tabs")
            if columns[0].isdigit():  # Not a range or an empty node.
                rows.append(columns)
        if rows:
            text, words = join_words([row[1] for row in rows])
            tagged = all(row[3] != "_" for row in rows)
            yield Sentence(
                text, block[0][0], words, with_labels(words, [row[3] for row in rows]) if tagged else None
            )
