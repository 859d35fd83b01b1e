"""Users' words, and where a document holds them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from zhtag.errors import InputError
from zhtag.text.arrays import Bools, Ints, code_points, covered
from zhtag.text.characters import LINE_BREAK, SPACE, shapes
from zhtag.text.document import Document
from zhtag.text.folding import folded

MAX_ENTRY_CHARACTERS = 100
_BLOCK = 8192  # Bounds the overlapping matches held at once.
_FILLERS = "\u115f\u1160\u3164\uffa0"  # The only letters that are invisible.


class Entry(NamedTuple):
    """A word to keep whole. With a `label` it is also an entity."""

    text: str
    pos: str | None = None
    label: str | None = None


class Matches(NamedTuple):
    starts: Ints  # In units.
    ends: Ints
    entries: list[Entry]


def check_entry(entry: Entry) -> None:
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


def _merged(one: Entry, other: Entry) -> Entry:
    # The first in alphabetical order wins, so that the order of entries never matters.
    pos = min(filter(None, (one.pos, other.pos)), default=None)
    return Entry(one.text, pos, min(filter(None, (one.label, other.label)), default=None))


class Dictionary:
    """An immutable set of entries, which match across width, case and script."""

    def __init__(self, entries: Iterable[str | Entry]) -> None:
        if isinstance(entries, str):
            raise InputError("dictionary is a list of entries or a Dictionary, not a string")
        listed = [Entry(entry) if isinstance(entry, str) else entry for entry in entries]
        for entry in listed:
            check_entry(entry)
        keys = folded(code_points("\n".join(entry.text for entry in listed)))[0].split("\n")
        by_key: dict[str, Entry] = {}
        for key, entry in zip(map(str.strip, keys), listed, strict=False):
            by_key[key] = _merged(by_key[key], entry) if key in by_key else entry
        self._entries = list(by_key.values())
        self.labels = frozenset(entry.label for entry in self._entries if entry.label)
        self._automaton = AhoCorasick(
            list(by_key), store_patterns=False, implementation=Implementation.ContiguousNFA
        )

    def __reduce__(self) -> tuple[type, tuple[list[Entry]]]:
        return Dictionary, (self._entries,)  # The automaton cannot be pickled, but can be built again.

    def __len__(self) -> int:
        return len(self._entries)

    def _candidates(self, text: str) -> Iterator[Ints]:
        """Rows of entry, start and end, for one block of starts at a time."""
        for low in range(0, len(text), _BLOCK):
            block = text[low : low + _BLOCK + MAX_ENTRY_CHARACTERS]
            found = self._automaton.find_matches_as_indexes(block, overlapping=True)
            rows = np.fromiter((n for match in found for n in match), np.intp).reshape(-1, 3)
            yield rows[rows[:, 1] < _BLOCK] + (0, low, low)


def find_matches(dictionaries: Sequence[Dictionary], document: Document, open_edges: Bools) -> Matches:
    """Disjoint matches that start and end on `open_edges`, in order.

    An earlier dictionary wins an overlap; within one, the match that starts first, then the longest.
    """
    text, kept = folded(document.codes)
    size = len(document.starts)
    # The open edge, as a unit's index, at each offset of the folded text; -1 where there is none.
    opening, closing = np.full((2, len(text) + 1), -1)
    units = np.arange(size)
    opening[kept.searchsorted(document.starts)] = np.where(open_edges[:-1], units, -1)
    closing[kept.searchsorted(document.ends)] = np.where(open_edges[1:], units + 1, -1)

    starts = ends = np.zeros(0, np.intp)
    entries: list[Entry] = []
    for dictionary in dictionaries:
        taken = np.concatenate([[0], covered(starts, ends, size).cumsum()])
        chosen: list[tuple[int, int, int]] = []
        reached = 0
        for rows in dictionary._candidates(text):
            index, low, high = rows[:, 0], opening[rows[:, 1]], closing[rows[:, 2]]
            usable = ((low >= 0) & (high >= 0) & (taken[low] == taken[high])).nonzero()[0]
            usable = usable[np.lexsort((-high[usable], low[usable]))]
            longest = usable[np.diff(low[usable], prepend=-1) > 0]
            for match in zip(
                low[longest].tolist(), high[longest].tolist(), index[longest].tolist(), strict=True
            ):
                if match[0] >= reached:
                    chosen.append(match)
                    reached = match[1]
        low, high, index = np.array(chosen, np.intp).reshape(-1, 3).T
        starts, ends = np.concatenate([starts, low]), np.concatenate([ends, high])
        entries += [dictionary._entries[each] for each in index.tolist()]
    order = starts.argsort()
    return Matches(starts[order], ends[order], [entries[each] for each in order.tolist()])
