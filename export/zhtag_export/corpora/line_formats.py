"""Formats with a sentence on each line: spaced words, word/pos, and text with a string of tags."""

import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.cells import cells
from zhtag_export.corpora.sentence import LineError, Sentence, Span, join_words, trimmed, with_labels
from zhtag_export.corpora.tags import spans_of

TAGGED = re.compile(r'(.+?)[\t,;]"?([bmesBMES](?: ?[bmesBMES])*)"?[\s,;]*')
WORD_POS = re.compile(r"(\[(?=.+/))?(.+?)/([A-Za-z][\w.-]*)(?:\]/?([A-Za-z]+))?")
_BRACKETS = {"[": "PER", "(": "LOC", "<": "ORG"}
_BRACKETED = re.compile(r"[^][()<>]|\[[^][()<>]+\]|\([^][()<>]+\)|<[^][()<>]+>")
AISHELL = re.compile(rf"BAC\d+S\d+W\d+\s+((?:{_BRACKETED.pattern})+)")
_PARAGRAPH_ID = re.compile(r"\d{8}-\d{2}-\d{3}-\d{3}/m")
_ENTITY_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}


def _filled(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def read_words(lines: Sequence[str]) -> Iterator[Sentence]:
    for number, line in _filled(lines):
        text, words = join_words(line.split())
        yield Sentence(text, number, words)


def read_tagged(lines: Sequence[str]) -> Iterator[Sentence]:
    for index, (number, line) in enumerate(_filled(lines)):
        match = TAGGED.fullmatch(line)
        if not match:
            if not line.strip(',;" \t') or (index == 0 and line.isascii()):  # An empty row, or headings.
                continue
            raise LineError(number, "expected text, a tab, and one of b, m, e, s for each character")
        text, tags = match[1], match[2].replace(" ", "")
        if len(text) != len(tags) and text.startswith('"'):
            text = cells(text, "\t")[0]
        places = [
            Span(at, at + 1)
            for at, character in enumerate(text)
            if len(text) == len(tags) or character.strip()
        ]
        if len(places) != len(tags):
            raise LineError(number, f"the text has {len(text)} characters but there are {len(tags)} tags")
        yield Sentence(text, number, trimmed(text, spans_of(tags, places)))


def read_word_pos(lines: Sequence[str]) -> Iterator[Sentence]:
    """People's Daily, and MSRA's variant, where `o` marks the words that are no entity."""
    entities_only = any(token.endswith(("/o", "/O")) for token in " ".join(lines[:200]).split()) and not any(
        token.endswith(("/v", "/n", "/w")) for token in " ".join(lines[:200]).split()
    )
    for number, line in _filled(lines):
        tokens = line.split()
        if _PARAGRAPH_ID.fullmatch(tokens[0]):
            del tokens[0]
        matches = []
        for token in tokens:
            if not (match := WORD_POS.fullmatch(token)):
                raise LineError(number, f"{token[:40]!r} is not word/tag")
            matches.append(match)
        if not matches:
            continue
        text, words = join_words([match[2] for match in matches])
        tagged = with_labels(words, [match[3] for match in matches])
        if entities_only:
            named = [Span(a, b, _ENTITY_TAGS.get(tag, tag)) for a, b, tag in tagged if tag not in ("o", "O")]
            yield Sentence(text, number, words, None, named)
        else:
            yield Sentence(text, number, words, tagged, _named(tagged, matches))


def _named(tagged: list[Span], matches: list[re.Match[str]]) -> list[Span]:
    entities: list[Span] = []
    opened = surname = None
    for (start, end, tag), match in zip(tagged, matches, strict=True):
        if match[1]:
            opened = start
        # The standard writes a family name and a given name as two words.
        if tag == "nr" and surname is not None and end - start <= 2:
            entities[-1], surname = Span(surname, end, "PER"), None
        else:
            surname = start if tag == "nr" and end - start <= 2 else None
            if tag in _ENTITY_TAGS:
                entities.append(Span(start, end, _ENTITY_TAGS[tag]))
        if match[4] in _ENTITY_TAGS and opened is not None:
            while entities and entities[-1].end > opened:
                entities.pop()
            entities.append(Span(opened, end, _ENTITY_TAGS[match[4]]))
        if match[4]:
            opened = surname = None
    return entities


def read_aishell(lines: Sequence[str]) -> Iterator[Sentence]:
    for number, line in _filled(lines):
        if not (match := AISHELL.fullmatch(line)):
            raise LineError(number, "expected an id, then text with [PER], (LOC) and <ORG> in brackets")
        text, entities = "", []
        for piece in _BRACKETED.findall(match[1]):
            if label := _BRACKETS.get(piece[0]):
                piece = piece[1:-1]
                entities.append(Span(len(text), len(text) + len(piece), label))
            text += piece
        yield Sentence(text, number, entities=entities)
