"""Pseudonyms, and the mapping that undoes them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from zhtag.errors import InputError
from zhtag.rules.match import Match
from zhtag.rules.plain import Plain, in_digits

_LONGEST_STEM = 64
# A language model may answer with Chinese brackets.
STAND_IN = re.compile(rf"[\[【［](?P<stem>\w{{1,{_LONGEST_STEM}}})_(?P<number>[0-9]{{1,12}})[\]】］]")
_SPELLING_NUMBER = re.compile("_[0-9]+$")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SEPARATORS = re.compile(r"[ ().·•・‧+-]")
_PHONE_PREFIX = re.compile("^(?:(?:00)?86(?=[0-9]{10}))?0?")
_LARGEST_FOLLOWED = 10**8  # Numbering goes on above a stand-in that it meets, but not above one like this.


def key_of(stand_in: re.Match[str]) -> str:
    return f"[{stand_in[0][1:-1]}]"


def checked_mapping(mapping: object) -> dict[str, str]:
    """A copy. Its messages quote nothing, since all of it may be personal."""
    if not isinstance(mapping, Mapping):
        raise InputError('mapping is an object such as {"[PER_1]": "王小明"}')
    for place, (key, value) in enumerate(mapping.items(), 1):
        stand_in = STAND_IN.fullmatch(key) if isinstance(key, str) else None
        if not stand_in or key_of(stand_in) != key:
            raise InputError(f"mapping: key number {place} is not a stand-in such as [PER_1]")
        if not isinstance(value, str) or not value or _SURROGATE.search(value):
            raise InputError(f"mapping: value number {place} is empty, or is not text")
    return dict(mapping)


def label_of(stand_in: str) -> str:
    """PHONE, for [PHONE_1] and for [PHONE_1_2]."""
    stem = stand_in[1:].rpartition("_")[0]
    return _SPELLING_NUMBER.sub("", stem) or stem


class StandIns:
    """Each string has its own stand-in, so that restoring is exact.

    Another spelling of the value [PHONE_1] is [PHONE_1_2], so that a reader can still tell that they are one.
    """

    def __init__(self, mapping: dict[str, str]) -> None:
        self.mapping = mapping
        self._by_string: dict[str, str] = {}
        self._by_value: dict[tuple[str, str], str] = {}
        self._taken: set[str] = set()
        self._highest: Counter[str] = Counter()
        for stand_in, written in mapping.items():
            self.reserve(stand_in)
            self._by_string.setdefault(written, stand_in)
            if len(stand_in) <= _LONGEST_STEM:
                self._by_value.setdefault(_value(written, label_of(stand_in)), stand_in)

    def reserve(self, text: str) -> None:
        """No new stand-in will be one that this text holds."""
        for stand_in in STAND_IN.finditer(text):
            self._taken.add(key_of(stand_in))
            stem, number = stand_in["stem"], int(stand_in["number"])
            if self._highest[stem] < number < _LARGEST_FOLLOWED:
                self._highest[stem] = number

    def clashes(self, text: str) -> Iterator[Match]:
        """Where a text holds a stand-in that is in use. Restoring would change it, so it gets its own."""
        for stand_in in STAND_IN.finditer(text):
            if (key := key_of(stand_in)) in self.mapping:
                yield Match(*stand_in.span(), label_of(key))

    def of(self, written: str, label: str) -> str:
        if written not in self._by_string:
            label = re.sub(r"\W", "_", label[:40])
            value = _value(written, label)
            if first := self._by_value.get(value):
                stand_in = self._next(first[1:-1], least=2)
            else:
                stand_in = self._next(label, least=1)
            self._by_value.setdefault(value, stand_in)
            self._by_string[written] = stand_in
            self.mapping[stand_in] = written
        return self._by_string[written]

    def _next(self, stem: str, least: int) -> str:
        number = max(self._highest[stem] + 1, least)
        while f"[{stem}_{number}]" in self._taken:
            number += 1
        self._highest[stem] = number
        return f"[{stem}_{number}]"


def _value(written: str, label: str) -> tuple[str, str]:
    """What all spellings of one value share."""
    if label == "SECRET":
        return label, written
    plain = Plain(written, escapes=True).text
    if label in ("EMAIL", "IP", "ACCOUNT"):
        return label, plain.replace(" ", "")
    bare = _SEPARATORS.sub("", in_digits(plain))
    return label, _PHONE_PREFIX.sub("", bare) if label == "PHONE" else bare
