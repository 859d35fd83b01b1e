"""Users' words, and where a document holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from zhtag.errors import InputError
from zhtag.rules.trie import Trie
from zhtag.text.arrays import Bools, Ints, code_points, covered
from zhtag.text.characters import LINE_BREAK, SPACE, shapes
from zhtag.text.document import Document
from zhtag.text.edges import JOIN
from zhtag.text.folding import folded, terms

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
    return [key.strip() for key in terms([rule.text for rule in rules])]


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
        self._trie = Trie(list(table))
        self._not_words = Trie(list(not_words)) if not_words else None
        named = [*by_key.values(), *(part for split in splits for part in split.parts)]
        self.labels = frozenset(entry.label for entry in named if entry.label)

    def __len__(self) -> int:
        return self._size


class _Text:
    """A document as entries are compared with it."""

    def __init__(self, document: Document) -> None:
        text, kept = folded(document.text)
        self.codes = code_points(text)
        # The legal edge, as a unit's index, at each offset of the folded text; -1 where there is none.
        self.opening, self.closing = np.full((2, len(text) + 1), -1)
        legal = (document.edges != JOIN).nonzero()[0]
        self._starts = kept.searchsorted(document.starts.take(legal[:-1]))
        self.opening[self._starts] = legal[:-1]
        self.closing[kept.searchsorted(document.ends.take(legal[1:] - 1))] = legal[1:]

    def matches(self, trie: Trie) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
        """For each length in turn: offsets in the folded text, starts and ends in units, and indexes."""
        for offsets, stops, indexes in trie.matches(self.codes, self._starts):
            ends = self.closing.take(stops)
            legal = ends >= 0
            offsets = offsets[legal]
            yield offsets, self.opening.take(offsets), ends[legal], indexes[legal]

    def parts(self, split: Split, offset: int) -> list[tuple[int, int, Entry]]:
        """None, if the split would cut an atom."""
        cuts = accumulate((len(part.text) for part in split.parts), initial=offset)
        spans = [(int(self.opening[low]), int(self.closing[high])) for low, high in pairwise(cuts)]
        if min(map(min, spans)) < 0:
            return []
        return [(*span, part) for span, part in zip(spans, split.parts, strict=True)]


def find_matches(
    dictionaries: Sequence[Dictionary], document: Document, possible: Bools, ends_needed: int
) -> Matches:
    """Disjoint matches with `ends_needed` of their ends on `possible` edges, in order.

    Each part of a split is a match.
    An earlier dictionary wins an overlap; within one, the match that starts first, then the longest.
    """
    text = _Text(document)
    found = NO_MATCHES
    chosen: list[tuple[int, int, Entry]] = []
    for dictionary in dictionaries:
        taken = np.concatenate([[0], covered(found.starts, found.ends, len(document.starts)).cumsum()])
        longest_end, longest_rule = np.zeros((2, len(text.codes)), np.intp)
        for offsets, starts, ends, indexes in text.matches(dictionary._trie):
            usable = possible[starts].astype(int) + possible[ends] >= ends_needed
            if found.entries:
                usable &= taken.take(starts) == taken.take(ends)
            offsets = offsets[usable]
            longest_end[offsets], longest_rule[offsets] = ends[usable], indexes[usable]

        offsets = longest_end.nonzero()[0]
        columns = offsets, text.opening[offsets], longest_end[offsets], longest_rule[offsets]
        reached = 0
        for offset, start, end, index in zip(*(column.tolist() for column in columns), strict=True):
            if start >= reached:
                rule, reached = dictionary._rules[index], end
                chosen += [(start, end, rule)] if isinstance(rule, Entry) else text.parts(rule, offset)
        if chosen:
            firsts, lasts, entries = zip(*sorted(chosen), strict=True)
            found = Matches(np.array(firsts), np.array(lasts), list(entries))
    return found


def nested_matches(
    dictionaries: Sequence[Dictionary], document: Document, possible: Bools, ends_needed: int
) -> tuple[Ints, Ints]:
    """The starts and ends of the shortest entries at each place, though they overlap, in no order."""
    text = _Text(document)
    firsts, lasts = [_NONE], [_NONE]
    for dictionary in dictionaries:
        counts = np.zeros(len(document.starts), np.intp)
        for _, starts, ends, indexes in islice(text.matches(dictionary._trie), _NESTED_LONGEST):
            usable = possible[starts].astype(int) + possible[ends] >= ends_needed
            usable &= indexes < dictionary._whole_count
            usable &= (ends - starts <= _NESTED_LONGEST) & (counts[starts] < _NESTED_AT_ONE_PLACE)
            counts[starts[usable]] += 1
            firsts.append(starts[usable])
            lasts.append(ends[usable])
    return np.concatenate(firsts), np.concatenate(lasts)


def non_words(dictionaries: Sequence[Dictionary], document: Document) -> set[tuple[int, int]]:
    """The ranges of units that must not be one word."""
    tries = [dictionary._not_words for dictionary in dictionaries if dictionary._not_words]
    if not tries:
        return set()
    text = _Text(document)
    return {
        span
        for trie in tries
        for _, starts, ends, _ in text.matches(trie)
        for span in zip(starts.tolist(), ends.tolist(), strict=True)
    }
