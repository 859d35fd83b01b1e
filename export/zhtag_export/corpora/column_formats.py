"""Formats with a token on each line and a blank line after each sentence: CoNLL and CoNLL-U."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from zhtag_export.corpora.cells import cells
from zhtag_export.corpora.sentence import LineError, Sentence, Span, join_words, trimmed, with_labels
from zhtag_export.corpora.tags import TAG, spans_of

CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}\t*")
UNER_ROW = re.compile(r"\d+\t([^\t]+)\t(O|[BI]-[^\t]+)\t[^\t]+\t[^\t]+")
_SEPARATED = re.compile(r"(.*)([,;])([^,;]+)[,;]*")
_POSITIONED = re.compile(r"(\D+|\d)\d+")


def _blocks(lines: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    # A spreadsheet writes an empty row as its delimiters.
    for filled, block in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip().strip(",;"))):
        if filled:
            yield list(block)


def token_and_tag(line: str) -> tuple[str, str] | None:
    """The first and last columns. The token may be whitespace, but ordinary spaces separate."""
    line = line.rstrip()
    columns = cells(line, "\t") if "\t" in line else line.split(" ")
    if len(columns) == 1 and (separated := _SEPARATED.fullmatch(line)):
        columns = cells(line.rstrip(",;"), separated[2])
    if len(columns) < 2:
        return None
    *before, tag = columns
    token = next(filter(None, before), " ")
    return token.strip(" ") or " ", tag.strip()


def read_conll(lines: Sequence[str]) -> Iterator[Sentence]:
    blocks = [rows for index, block in enumerate(_blocks(lines)) if (rows := list(_rows(block, index == 0)))]
    rows = [row for block in blocks for row in block]
    # The Weibo corpus writes each character's place in its word after it.
    positioned = all(_POSITIONED.fullmatch(token) for _, token, _ in rows)
    typed = any(len(tag) > 1 or tag in "Oo" for _, _, tag in rows)
    by_word = (
        not positioned
        and sum(len(token) > 1 and not token.isascii() for _, token, _ in rows) > len(rows) / 20
    )
    for block in blocks:
        tokens = [_POSITIONED.sub(r"\1", token) if positioned else token for _, token, _ in block]
        text, places = join_words(tokens) if by_word else _join_characters(tokens)
        for number, _, tag in block:
            if typed and len(tag) == 1 and tag not in "Oo":
                raise LineError(number, f"the tag {tag!r} has no type, as in {tag.upper()}-LOC")
        spans = trimmed(text, spans_of([tag for _, _, tag in block], places))
        if typed:
            yield Sentence(text, block[0][0], trimmed(text, places) if by_word else None, None, spans)
        else:
            yield Sentence(text, block[0][0], spans)


def _rows(block: list[tuple[int, str]], first: bool) -> Iterator[tuple[int, str, str]]:
    for index, (number, line) in enumerate(block):
        row = token_and_tag(line)
        if line.startswith("-DOCSTART-"):
            continue
        if row and TAG.fullmatch(row[1]):
            yield number, *row
        elif line.startswith("# ") and len(line.split()) > 2:
            continue
        elif not (first and index == 0 and row and len(row[0]) > 1 and "-" not in row[1]):  # Headings.
            found = f"{row[1][:40]!r} is no tag" if row else "this line has one column"
            raise LineError(number, f"expected a token, then a tag such as O, B-LOC or I-LOC; {found}")


def _join_characters(tokens: list[str]) -> tuple[str, list[Span]]:
    if any(len(token) > 1 and token.isascii() for token in tokens):  # Latin words are whole tokens.
        return join_words(tokens)
    places, offset = [], 0
    for token in tokens:
        places.append(Span(offset, offset + len(token)))
        offset += len(token)
    return "".join(tokens), places


def read_conllu(lines: Sequence[str]) -> Iterator[Sentence]:
    """Words with their universal parts of speech."""
    for block in _blocks(lines):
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


def read_uner(lines: Sequence[str]) -> Iterator[Sentence]:
    for block in _blocks(lines):
        rows = []
        for number, line in block:
            if match := UNER_ROW.fullmatch(line):
                rows.append(match)
            elif not line.startswith("#"):
                raise LineError(number, "expected a number, a word, a tag and two more columns")
        if rows:
            text, words = join_words([row[1] for row in rows])
            yield Sentence(text, block[0][0], words, None, spans_of([row[2] for row in rows], words))
