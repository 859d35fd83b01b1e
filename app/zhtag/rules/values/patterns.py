"""Pieces that the patterns of every kind of value share.

No pattern here repeats possessively or holds an atomic group, since Python 3.11.2 gets those wrong. Where
a part must not give characters back, it is matched in a step of its own. Repeats that something follows
are bounded, which keeps the time linear.
"""

import re
from collections.abc import Iterable

HAN = "[一-鿿]"
# What joins the two ends of a range.
TO = "(?: ?(?:--|~~|[-~至到]) ?)"
# Any character that does not end a clause.
IN_CLAUSE = "[^\n\t，,。;!?]"
# What follows is no noun: the clause ends, or goes on with a word of grammar.
NO_NOUN = f"(?! ?(?![的了就都也还才是和或与到至在吧啊呢吗呀啦]|左右|以[上下内]|而已){HAN})"


def either(*patterns: str) -> str:
    return "(?:" + "|".join(patterns) + ")"


def any_of(words: Iterable[str]) -> str:
    """Matches the longest of the words."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return either(*map(re.escape, longest_first))


def table(rows: str) -> dict[str, str]:
    """From each spelling to its symbol. Rows end in semicolons, and hold a symbol and then its spellings."""
    symbols = {}
    for row in rows.split(";"):
        if words := row.split():
            symbols.update(dict.fromkeys(words[1:], words[0]))
    return symbols


class Before:
    """A pattern for the text that ends at a position, with or without a space between."""

    def __init__(self, *patterns: str, reach: int = 6) -> None:
        self._pattern = re.compile(either(*patterns) + r" ?\Z")
        self._reach = reach

    def at(self, text: str, position: int, floor: int = 0) -> re.Match[str] | None:
        return self._pattern.search(text, max(position - self._reach, floor), position)


class After:
    """A pattern for the text that starts at a position, with or without a space between."""

    def __init__(self, *patterns: str) -> None:
        self.at = re.compile(" ?" + either(*patterns)).match
