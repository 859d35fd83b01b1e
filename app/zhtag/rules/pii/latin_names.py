"""Names in Latin letters that need no cue: Zhao Lei, WANG/XIAOMING, Jenny Wu, Kevin."""

import re
from collections.abc import Iterator

from zhtag.rules.match import PERSON, Match
from zhtag.rules.pii.cues import CUED, Cues
from zhtag.rules.surnames import ENGLISH_NAMES, LATIN_SURNAMES

_SURNAMES, _ENGLISH = frozenset(LATIN_SURNAMES.split()), frozenset(ENGLISH_NAMES.split())
_WORD = "[A-Za-z]{1,12}(?:-[A-Za-z]{2,6})?"
_CAPITALISED = re.compile(rf"[A-Z](?<![0-9A-Za-z_./-].){_WORD}(?:[ /][A-Z]{_WORD}){{0,5}}(?![0-9A-Za-z_@])")
_SYLLABLE = (
    "(?:[zcs]h|ts|hs|[bpmfdtnlgkhjqxrzcsyw])"
    "(?:[iu]?(?:ang?|ao|ai|a)|i?ong|eng?|ei|ou|ing?|ie|iu|ung?|uo|ui|ue|[aeiouv])"
)
_PINYIN = re.compile(f"{_SYLLABLE}(?:-?(?:{_SYLLABLE}|an|er))?")
_NO_NAMES = frozenset(
    ["hong kong", "li ning", "long time", "he he", "ma ma", "wei xin", "tao bao", "shen zhen"]
)


def find_latin_names(cues: Cues) -> Iterator[Match]:
    for run in _CAPITALISED.finditer(cues.plain.cased):
        words = re.split("[ /]", run[0].lower())
        start = run.start()
        while words:
            count = _words_of_name(words)
            length = len(" ".join(words[: count or 1]))
            if count:
                yield Match(start, start + length, PERSON, CUED)
            words, start = words[count or 1 :], start + length + 1


def _words_of_name(words: list[str]) -> int:
    """How many of the first words are a name."""
    if words[0] in _ENGLISH:
        return min(len(words), 3 if len(words) > 2 and words[2] in _SURNAMES else 2)
    if len(words) == 1 or " ".join(words[:2]) in _NO_NAMES:
        return 0
    for count in (3, 2):
        name = words[:count]
        is_pinyin = len(name) == count and all(word in _SURNAMES or _PINYIN.fullmatch(word) for word in name)
        if is_pinyin and (name[0] in _SURNAMES or name[-1] in _SURNAMES):
            return count
    return 0
