"""AISHELL-NER: on each line an id, then text with its entities in brackets."""

from collections.abc import Iterator, Sequence

import regex

from zhtag_export.corpora.lines import filled
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, Span

_LABELS = {"[": "PER", "(": "LOC", "<": "ORG"}
_PIECE = regex.compile(r"[^][()<>]++|\[[^][()<>]+\]|\([^][()<>]+\)|<[^][()<>]+>")
AISHELL = regex.compile(rf"BAC\d+S\d+W\d+\s+((?:{_PIECE.pattern})+)")


def read_aishell(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for number, line in filled(lines):
        if not (match := AISHELL.fullmatch(line.strip())):
            raise LineError(number, "expected an id, then text with [PER], (LOC) and <ORG> in brackets")
        text, entities = "", []
        for piece in _PIECE.findall(match[1]):
            if label := _LABELS.get(piece[0]):
                piece = piece[1:-1]
                entities.append(Span(len(text), len(text) + len(piece), label))
            text += piece
        yield Sentence(text, number, entities=entities)
