"""What must hold of any result, checked without the product's own tables."""

import re
import unicodedata
from itertools import accumulate, pairwise

import regex

INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]*")
ATOM = re.compile(r"[A-Za-z0-9]+|[A-Za-z]'[A-Za-z]|[0-9][.:/-][0-9]")


def check_ranges(text, pieces, spans):
    assert pieces == [text[start:end] for start, end in spans]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))
    clusters = {0, *accumulate(map(len, regex.findall(r"\X", text)))}
    inside = {at for atom in ATOM.finditer(text) for at in range(atom.start() + 1, atom.end())}
    for edge in {edge for span in spans for edge in span}:
        assert edge in clusters or text[edge - 1].isspace() or text[edge].isspace()
        assert edge not in inside
    for piece in pieces:
        assert piece == piece.strip()
        assert len(piece.splitlines()) == 1


def check_words(text, words, spans, spaces_allowed=False):
    check_ranges(text, words, spans)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        assert INVISIBLE.fullmatch(text[start:end]), [unicodedata.category(each) for each in text[start:end]]
    assert spaces_allowed or not any(character.isspace() for word in words for character in word)


def check_entities(text, entities):
    entities = [entity if isinstance(entity, dict) else vars(entity) for entity in entities]
    check_ranges(
        text, [each["text"] for each in entities], [(each["start"], each["end"]) for each in entities]
    )
    assert all(0 <= each["score"] <= 1 for each in entities)
