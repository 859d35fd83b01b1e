"""FewFC: financial events, in JSON Lines. Only the names that take part in an event are marked."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from zhtag_export.corpora.formats.mentioned import mentions_of
from zhtag_export.corpora.json_records import json_records
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence

PARTY = "party"  # A person, place or organisation: the file does not say which.
_ROLES = {
    **dict.fromkeys(("sub-org", "obj-org", "target-company", "institution"), "ORG"),
    **dict.fromkeys(("sub-per", "obj-per"), "PER"),
    **dict.fromkeys(("sub", "obj"), PARTY),
}
# An argument may describe its party instead of naming it, or list several.
_NO_NAME = re.compile(r"^(.|公司|.{0,2}(人民)?法院|[该其某两].*)$|子公司|股东|投资者|[、,，%及]")
_SHORTEST_SURE = 3  # A shorter "organisation" is often a country or a city.


def is_fewfc(record: Any) -> bool:
    return isinstance(record, dict) and "content" in record and "events" in record


def _labels(record: Any) -> dict[str, str]:
    labels: dict[str, str] = {}
    for mention in (each for event in record["events"] for each in event["mentions"]):
        name, label = mention["word"].strip(), _ROLES.get(mention["role"])
        if label and not _NO_NAME.search(name) and labels.get(name, PARTY) == PARTY:
            labels[name] = PARTY if label == "ORG" and len(name) < _SHORTEST_SURE else label
    return labels


def read_fewfc(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for line, record in json_records(lines):
        try:
            text = record["content"].strip()
            yield Sentence(text, line, entities=mentions_of(text, _labels(record)))
        except (KeyError, TypeError, AttributeError):
            raise LineError(line, 'expected {"content": "…", "events": [{"mentions": […]}]}') from None
