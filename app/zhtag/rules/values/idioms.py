"""Idioms and names that hold what looks like a value."""

from importlib.resources import files

from ahocorasick_rs import AhoCorasick

from zhtag.rules.match import Match

_IDIOMS = files(__package__).joinpath("idioms.txt").read_text("utf-8").split()
_LONGEST = max(map(len, _IDIOMS))
_FINDER = AhoCorasick(_IDIOMS)


def in_idiom(text: str, found: Match) -> bool:
    origin = max(found.end - _LONGEST, 0)
    around = text[origin : found.start + _LONGEST]
    return any(
        origin + start <= found.start and found.end <= origin + end
        for _, start, end in _FINDER.find_matches_as_indexes(around, overlapping=True)
    )
