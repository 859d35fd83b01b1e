"""Entities for the corpora that list some of a sentence's names, and leave the rest unmarked."""

import re
from collections.abc import Mapping

from zhtag_export.corpora.nesting import outermost
from zhtag_export.corpora.sentence import Span


def mentions_of(text: str, labels: Mapping[str, str]) -> list[Span]:
    """Every place where one of the names stands, unless it is part of a longer one."""
    spans = [
        Span(*match.span(), label)
        for name, label in labels.items()
        if name
        for match in re.finditer(re.escape(name), text)
    ]
    return outermost(text, spans, lambda *_: None)
