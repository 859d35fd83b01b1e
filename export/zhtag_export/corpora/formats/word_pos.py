"""word/pos, as in People's Daily of 1998 and 2014; and MSRA's variant, where `o` marks what is no entity."""

import re
from collections.abc import Iterator, Sequence

from zhtag_export.corpora.cells import sentence_cells
from zhtag_export.corpora.lines import filled, without_title
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, Span, join_words, with_labels

# Brackets that open, the word, its tag, and brackets that close, each with a tag.
WORD_POS = re.compile(
    r"(\[{1,9}(?=.+/))?(.+?)/([A-Za-z][\w.-]*)(?:\]/?([A-Za-z]\w*(?:\]/?[A-Za-z]\w*){0,8}))?"
)
_PARAGRAPH_ID = re.compile(r"\d{8}-\d{2}-\d{3}-\d{3}/m")
_TAGS_OF = {
    "PER": "PER nr nr1 nr2 nrf nrg nrj nrt nrfg",
    "LOC": "LOC ns nsf",
    "ORG": "ORG nt ntc ntcb ntcf ntch nth nto nts ntu",
}
_ENTITY_TAGS = {tag: label for label, tags in _TAGS_OF.items() for tag in tags.split()}
_TAGS_OF_2014 = {"ude1", "ule", "vshi", "vyou", "nnt", "nis", "nsf", "ntc", "nto", "ntu", "cc", "rr"}


def _is_title(line: str) -> bool:
    return not any(WORD_POS.fullmatch(token) for token in line.split())


def read_word_pos(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    lines = without_title(sentence_cells(lines, note), _is_title, note)
    tags = {token.rpartition("/")[2] for token in " ".join(lines[:200]).split()}
    entities_only = bool(tags & {"o", "O"}) and not tags & {"v", "n", "w"}
    # The standard of 1998 writes a family name and a given name as two words. That of 2014 joins them.
    longest_surname = 1 if tags & _TAGS_OF_2014 else 2
    for number, line in filled(lines):
        if not (matches := list(_tokens(line, number))):
            continue
        text, words = join_words([match[2] for match in matches])
        tagged = with_labels(words, [match[3] for match in matches])
        if entities_only:
            named = [Span(a, b, _ENTITY_TAGS.get(tag, tag)) for a, b, tag in tagged if tag not in ("o", "O")]
            yield Sentence(text, number, words, None, named)
        else:
            yield Sentence(text, number, words, tagged, _named(tagged, matches, longest_surname))


def _tokens(line: str, number: int) -> Iterator[re.Match[str]]:
    for index, token in enumerate(line.split()):
        if token == "/w" or (index == 0 and _PARAGRAPH_ID.fullmatch(token)):  # A tagged space, or an id.
            continue
        if not (match := WORD_POS.fullmatch(token)):
            raise LineError(number, f"{token[:40]!r} is not word/tag")
        yield match


def _named(tagged: list[Span], matches: list[re.Match[str]], longest_surname: int) -> list[Span]:
    """The outermost words and brackets that have an entity's tag."""
    entities: list[Span] = []
    opened: list[int] = []
    after_surname = after_name = False
    for (start, end, tag), match in zip(tagged, matches, strict=True):
        opened += [start] * len(match[1] or "")
        given = (after_surname and tag == "nr" and end - start <= 2) or (after_name and tag in ("nr2", "nrg"))
        if given:
            entities[-1] = entities[-1]._replace(end=end)
        elif tag in _ENTITY_TAGS:
            entities.append(Span(start, end, _ENTITY_TAGS[tag]))
        after_name = not given and not match[4] and _ENTITY_TAGS.get(tag) == "PER"
        after_surname = after_name and (tag == "nr1" or (tag == "nr" and end - start <= longest_surname))
        for closing in re.findall(r"\w+", match[4] or "")[: len(opened)]:
            first = opened.pop()
            if closing in _ENTITY_TAGS:
                while entities and entities[-1].end > first:
                    entities.pop()
                entities.append(Span(first, end, _ENTITY_TAGS[closing]))
    return entities
