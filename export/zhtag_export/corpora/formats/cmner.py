"""CMNER: CoNLL rows, with a line that gives the post's id before each post."""

import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.formats.conll import read_conll
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import Sentence

POST_ID = re.compile(r"WID:\w+\s*")


def read_cmner(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    return read_conll(["" if POST_ID.fullmatch(line) else line for line in lines], note)
