"""Users' words, and where a document holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zhtag.core.matching import FoldedText
from zhtag.core.tries import Trie
from zhtag.errors import InputError
from zhtag.text.arrays import Bools, Ints, code_points
from zhtag.text.characters import LINE_BREAK, SPACE, shapes
from zhtag.text.document import Document
from zhtag.text.folding import matching_folds, matching_keys
from zhtag.text.trie_levels import trie_levels

MAX_ENTRY_CHARACTERS = 100
# Chinese is written without spaces, so one between two characters can only mean a word's edge.
HAN_GAP = re.compile(r"(?<=[㐀-鿿\U00020000-\U000323af])\s+(?=[㐀-鿿\U00020000-\U000323af])")

_FILLERS = "\u115f\u1160\u3164\uffa0"  # The only letters that are invisible.
# These bound an index's size, whatever the dictionary.
_NESTED_LONGEST, _NESTED_AT_ONE_PLACE = 16, 3
_NONE = np.zeros(0, np.intp)


class Entry(NamedTuple):
    """A word to keep whole. With a `label` it is also an entity."""

    text: str
    pos: str | None = None
    label: str | None = None


class Split(NamedTuple):
    """Words to keep apart, where a text has them all in a row."""

    parts: tuple[Entry, ...]


class NotAWord(NamedTuple):
    """A string that is never one word, though it may be part of one."""

    text: str


Rule = Entry | Split | NotAWord


class Matches(NamedTuple):
    starts: Ints  # In units.
    ends: Ints
    entries: list[Entry]


NO_MATCHES = Matches(_NONE, _NONE, [])


def check_entry(entry: Entry) -> None:
    if not isinstance(entry.text, str):
        raise InputError(f"a dictionary entry's text is {type(entry.text).__name__}, not a string")
    if not isinstance(entry.pos, str | None) or not isinstance(entry.label, str | None):
        raise InputError("a dictionary entry's pos and label are strings or None")
    if len(entry.text) > MAX_ENTRY_CHARACTERS:
        raise InputError(f"a dictionary entry is longer than {MAX_ENTRY_CHARACTERS} characters")
    if entry.text.isalnum() and entry.text[0] not in _FILLERS:
        return
    shape = shapes().take([ord(character) for character in entry.text]) if entry.text else np.zeros(0)
    if not (shape > SPACE).any():
        raise InputError("a dictionary entry is empty")
    if (shape == LINE_BREAK).any():
        raise InputError("a dictionary entry holds a line break")
    if any("\ud800" <= character <= "\udfff" for character in entry.text):
        raise InputError("a dictionary entry holds a lone surrogate")


def check_rule(rule: Rule) -> None:
    if isinstance(rule, Entry):
        check_entry(rule)
    elif isinstance(rule, NotAWord):
        check_entry(Entry(rule.text))
    elif isinstance(rule, Split):
        for part in rule.parts:
            check_entry(part)
        check_entry(Entry("".join(part.text for part in rule.parts)))
    else:
        raise InputError(
            f"a dictionary entry is a string or a zhtag.Entry(text, pos, label), not {type(rule).__name__}"
        )


def _keys(rules: Iterable[Entry | NotAWord]) -> list[str]:
    return [key.strip() for key in matching_keys([rule.text for rule in rules])]


def _merged(one: Entry, other: Entry) -> Entry:
    # The first in alphabetical order wins, so that the order of entries never matters.
    pos = min(filter(None, (one.pos, other.pos)), default=None)
    return Entry(one.text, pos, min(filter(None, (one.label, other.label)), default=None))


def _spaced_splits(entries: list[Entry]) -> Iterator[Split]:
    for text, pos, label in entries:
        if not label and not text.isalnum() and len(parts := HAN_GAP.split(text)) > 1:
            yield Split(tuple(Entry(part, pos) for part in parts))


class Dictionary:
    """An immutable set of entries, which match across width, case and script."""

    def __init__(self, entries: Iterable[str | Rule]) -> None:
        if isinstance(entries, str | bytes) or not isinstance(entries, Iterable):
            kind = "a string" if isinstance(entries, str) else type(entries).__name__
            raise InputError(f"dictionary is a list of entries or a Dictionary, not {kind}")
        rules = [Entry(rule) if isinstance(rule, str) else rule for rule in entries]
        for rule in rules:
            check_rule(rule)
        wholes = [rule for rule in rules if isinstance(rule, Entry)]
        splits = [rule for rule in rules if isinstance(rule, Split)]
        not_words = set(_keys(rule for rule in rules if isinstance(rule, NotAWord)))

        by_key: dict[str, Entry] = {}
        for key, entry in zip(_keys(wholes), wholes, strict=True):
            if key not in not_words:
                by_key[key] = _merged(by_key[key], entry) if key in by_key else entry
        self._size = len(by_key) + len(splits) + len(not_words)

        # A split's parts have their keys as texts, whose lengths place them within a match.
        splits += _spaced_splits(list(by_key.values()))
        keys = iter(_keys(part for split in splits for part in split.parts))
        keyed = [Split(tuple(part._replace(text=next(keys)) for part in split.parts)) for split in splits]
        joined = {"".join(part.text for part in split.parts): split for split in sorted(keyed, key=repr)}

        table: dict[str, Entry | Split] = {
            **by_key,
            **{key: joined[key] for key in joined if key not in by_key},
        }
        self._whole_count = len(by_key)
        self._rules = list(table.values())
        self._keys, self._not_words = list(table), list(not_words)
        self._make_tries()
        named = [*by_key.values(), *(part for split in splits for part in split.parts)]
        self.labels = frozenset(entry.label for entry in named if entry.label)

    def _make_tries(self) -> None:
        self._trie, self._not_word_trie = _trie(self._keys), _trie(self._not_words)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, Trie)}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._make_tries()

    def __len__(self) -> int:
        return self._size


def _trie(keys: list[str]) -> Trie:
    """Each key's value is its place in the list, from 1."""
    lengths = np.array(list(map(len, keys)), np.intp)
    counts, symbols, last_nodes = trie_levels(code_points("".join(keys)), lengths)
    values = np.zeros(len(symbols), np.int32)
    values[last_nodes - 1] = np.arange(1, len(keys) + 1)
    return Trie(counts, symbols, values)


def _folded(document: Document) -> FoldedText:
    return FoldedText(document, matching_folds(), shapes())


def _parts(text: FoldedText, split: Split, offset: int) -> list[tuple[int, int, Entry]]:
    """None, if the split would cut an atom."""
    parts = []
    for part in split.parts:
        units = text.units_between(offset, offset + len(part.text))
        if units is None:
            return []
        parts.append((*units, part))
        offset += len(part.text)
    return parts


def find_matches(
    dictionaries: Sequence[Dictionary], document: Document, possible: Bools, ends_needed: int
) -> Matches:
    """Disjoint matches, in order, with `ends_needed` of their ends on `possible` edges.

    An earlier dictionary wins an overlap; within one, the match that starts first, then the longest.
    Each part of a split is a match.
    """
    text, taken = _folded(document), np.zeros(document.size + 1, np.uint8)
    chosen: list[tuple[int, int, Entry]] = []
    for dictionary in dictionaries:
        for start, end, _ in chosen:
            taken[start:end] = True
        for start, end, number, offset in text.longest(
            dictionary._trie, possible.view(np.uint8), ends_needed, taken
        ):
            rule = dictionary._rules[number - 1]
            chosen += [(start, end, rule)] if isinstance(rule, Entry) else _parts(text, rule, offset)
    if not chosen:
        return NO_MATCHES
    starts, ends, entries = zip(*sorted(chosen), strict=True)
    return Matches(np.array(starts), np.array(ends), list(entries))


def nested_matches(
    dictionaries: Sequence[Dictionary], document: Document, possible: Bools, ends_needed: int
) -> tuple[Ints, Ints]:
    """The starts and ends of the shortest entries at each place, though they overlap, in no order."""
    text, found = _folded(document), []
    for dictionary in dictionaries:
        limits = _NESTED_AT_ONE_PLACE, _NESTED_LONGEST, dictionary._whole_count
        found += text.shortest(dictionary._trie, possible.view(np.uint8), ends_needed, *limits)
    starts, ends = np.array(found, np.intp).reshape(-1, 2).T
    return starts, ends


def non_words(dictionaries: Sequence[Dictionary], document: Document) -> set[tuple[int, int]]:
    """The ranges of units that must not be one word."""
    found: set[tuple[int, int]] = set()
    for dictionary in dictionaries:
        if count := len(dictionary._not_words):
            anywhere = np.ones(document.size + 1, np.uint8)
            limits = count, MAX_ENTRY_CHARACTERS, count
            found.update(_folded(document).shortest(dictionary._not_word_trie, anywhere, 0, *limits))
    return found
