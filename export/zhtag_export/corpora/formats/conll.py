"""A character or word on each line with its tag last, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from zhtag.text.delimited import split_cells
from zhtag_export.corpora.lines import HAN, blocks, without_title
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, Span, join_words, trimmed
from zhtag_export.corpora.tags import SUFFIX_TAG, TAG, as_prefix, spans_of

_SEPARATED = re.compile(r"(.*)([,;])([^,;]+)[,;]*")
_COMMA_AND_SPACE = re.compile(r"(\S+[,;]) +(\S+)")
_POSITIONED = re.compile(r"(\D+|\d)\d+")

_Row = tuple[int, str, str]  # Line, token and tag.


def token_and_tag(line: str) -> tuple[str, str] | None:
    """The first and last columns. The token may be whitespace, but ordinary spaces separate."""
    line = line.rstrip()
    if spaced := _COMMA_AND_SPACE.fullmatch(line):
        line = spaced[1] + spaced[2]
    columns = split_cells(line, "\t") if "\t" in line else line.split(" ")
    if len(columns) == 1 and (separated := _SEPARATED.fullmatch(line)):
        columns = split_cells(line.rstrip(",;"), separated[2])
    if len(columns) < 2:
        return None
    *before, tag = columns
    token = next(filter(None, before), " ")
    return token.strip(" ") or " ", tag.strip()


def is_tag(tag: str) -> bool:
    return bool(TAG.fullmatch(tag) or SUFFIX_TAG.fullmatch(tag))


def _is_title(line: str) -> bool:
    """Not a row, nor a row with a mistake in its tag."""
    token, tag = token_and_tag(line) or (line.strip(), "")
    return (len(token) > 1 or token == "#") and not is_tag(tag) and not re.match("[A-Za-z]+-", tag)


def read_conll(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    lines = without_title(lines, _is_title, note)
    sentences = [rows for block in blocks(lines) if (rows := list(_rows(block)))]
    rows = [row for block in sentences for row in block]
    _check_tokens(sentences, lines)
    # The Weibo corpus writes each character's place in its word after it.
    positioned = all(_POSITIONED.fullmatch(token) for _, token, _ in rows)
    typed = any(len(tag) > 1 or tag in "Oo" for _, _, tag in rows)
    # Settled for the whole file, since m-B could be either.
    suffixed = all(len(tag) == 1 or SUFFIX_TAG.fullmatch(tag) for _, _, tag in rows) and not all(
        TAG.fullmatch(tag) for _, _, tag in rows
    )
    by_word = (
        not positioned
        and sum(len(token) > 1 and not token.isascii() for _, token, _ in rows) > len(rows) / 20
    )
    for block in sentences:
        tokens = [_POSITIONED.sub(r"\1", token) if positioned else token for _, token, _ in block]
        text, places = join_words(tokens) if by_word else _join_characters(tokens)
        for number, _, tag in block:
            if typed and len(tag) == 1 and tag not in "Oo":
                raise LineError(number, f"the tag {tag!r} has no type, as in {tag.upper()}-LOC")
            if not suffixed and not TAG.fullmatch(tag):
                raise LineError(number, f"the tag {tag!r} has its type first, and other tags have it last")
        spans = trimmed(text, spans_of([as_prefix(tag) if suffixed else tag for _, _, tag in block], places))
        if typed:
            yield Sentence(text, block[0][0], trimmed(text, places) if by_word else None, None, spans)
        else:
            yield Sentence(text, block[0][0], spans)


def _rows(block: list[tuple[int, str]]) -> Iterator[_Row]:
    for number, line in block:
        if line.startswith("-DOCSTART-"):
            continue
        row = token_and_tag(line)
        if row and is_tag(row[1]):
            yield number, *row
        elif not (line.startswith("# ") and len(line.split()) > 2):
            found = f"{row[1][:40]!r} is no tag" if row else "this line has one column"
            raise LineError(number, f"expected a token, then a tag such as O, B-LOC or I-LOC; {found}")


def _check_tokens(sentences: list[list[_Row]], lines: Sequence[str]) -> None:
    """Label Studio's CoNLL export cuts only at spaces, so a Chinese sentence is one token with one tag."""
    chinese = [(number, token) for block in sentences for number, token, _ in block if HAN.search(token)]
    if not chinese:
        return
    from_studio = " -X- _ " in lines[chinese[0][0] - 1]
    alone = all(len(block) == 1 for block in sentences)
    longest_mean = 3.5 if from_studio or alone else 7
    if (from_studio and alone) or fmean(len(token) for _, token in chinese) > longest_mean:
        number, token = max(chinese[:20], key=lambda row: len(row[1]))
        raise LineError(
            number,
            f"tokens such as {token[:40]!r} are whole sentences, so the places of their entities are lost; "
            "from Label Studio, use the JSON export, not the CoNLL one",
        )


def _join_characters(tokens: list[str]) -> tuple[str, list[Span]]:
    if any(len(token) > 1 and token.isascii() for token in tokens):  # Latin words are whole tokens.
        return join_words(tokens)
    places, offset = [], 0
    for token in tokens:
        places.append(Span(offset, offset + len(token)))
        offset += len(token)
    return "".join(tokens), places
