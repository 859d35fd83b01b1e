"""From a tag for each token to spans, in BIO, IOB1, BIOES, BILOU or BMES."""

import re
from collections.abc import Sequence

from zhtag_export.corpora.sentence import Span

TAG = re.compile(r"[Oo]|[BIMESLUbimes]|[BIMESLUbimes][-_].+")
SUFFIX_TAG = re.compile(r"(.+)[-_]([BIMESLU])")


def as_prefix(tag: str) -> str:
    """LOC-B as B-LOC."""
    if not (match := SUFFIX_TAG.fullmatch(tag)):
        return tag
    return "O" if match[1] == "O" else f"{match[2]}-{match[1]}"


def spans_of(tags: Sequence[str], tokens: Sequence[Span]) -> list[Span]:
    """One reading serves all schemes: a tag continues an open span of its type unless it says it begins."""
    spans: list[Span] = []
    is_open = False
    for tag, token in zip(tags, tokens, strict=True):
        prefix, label = tag[0].upper(), tag[2:]
        if prefix in "IMEL" and is_open and spans[-1].label == label:
            spans[-1] = spans[-1]._replace(end=token.end)
        elif prefix != "O":
            spans.append(Span(token.start, token.end, label))
        is_open = prefix in "BIM"
    return spans
