"""The options `hide` and `keep`."""

from collections.abc import Iterable

from zhtag.errors import InputError
from zhtag.rules.dictionary import Entry
from zhtag.rules.match import PERSON
from zhtag.tasks.redaction.strings import Kind, Strings, keys

LONGEST_STRING = 100
MOST_CHARACTERS = 2_000_000  # Building the automaton for so many takes about a second.


def listed_strings(option: str, given: object) -> Strings:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{option} is a list of strings, or of zhtag.Entry(text, label=…)")
    entries = [Entry(each) if isinstance(each, str) else each for each in given]
    for place, entry in enumerate(entries, 1):
        if not _is_entry(entry):
            raise InputError(
                f"{option}: entry number {place} is neither a string nor a zhtag.Entry of strings"
            )
        if len(entry.text) > LONGEST_STRING:
            raise InputError(f"{option}: entry number {place} is longer than {LONGEST_STRING} characters")
    check_size(option, (entry.text for entry in entries))
    strings = keys(entry.text for entry in entries)
    if "" in strings:
        raise InputError(f"{option}: entry number {strings.index('') + 1} is empty, or holds a line break")
    kinds = (Kind(entry.label or PERSON) for entry in entries)
    return Strings(dict(zip(strings, kinds, strict=True)))


def check_size(option: str, strings: Iterable[str]) -> None:
    if sum(map(len, strings)) > MOST_CHARACTERS:
        raise InputError(f"{option} holds more than {MOST_CHARACTERS:,} characters")


def _is_entry(entry: object) -> bool:
    return isinstance(entry, Entry) and isinstance(entry.text, str) and isinstance(entry.label, str | None)
