"""Names that their place gives away: beside a phone number or an address, or as who speaks in a chat."""

import re
from collections.abc import Iterator, Sequence

from zhtag.rules.match import PERSON, Match
from zhtag.rules.pii.cues import CUED, Cues
from zhtag.rules.pii.name_forms import HAN, has_a_names_form, looks_like_a_name
from zhtag.rules.surnames import WORDS_TOO

_NEIGHBOURS = ("PHONE", "ID_CARD", "BANK_CARD", "ADDRESS", "PASSPORT", "EMAIL")
_GAP = r"""[ \t，,;:、/|()"'<-]{0,4}"""
_WORD_BEFORE = re.compile(rf"(?<!{HAN})({HAN}{{2,5}}?)的?{_GAP}\Z")
_WORD_AFTER = re.compile(rf"{_GAP}({HAN}{{2,4}}?)收?(?!{HAN})")
_REACH = 10

_HAS_CHINESE = f"(?=[0-9a-z_-]{{0,20}}{HAN})"  # Unlike @Override and @media.
_HANDLE = re.compile(rf"@(?<![0-9a-z].)(?!所有人|全体){_HAS_CHINESE}([\w·-]{{2,20}})(?![\w.·-])")
_TIME = "(?:[0-9]{1,2}:[0-9]{2}|[0-9]{2,4}[/-][0-9]{1,2}[/ -][0-9])[0-9 :/-]{0,14}"
_SPEAKER = re.compile(rf"\n(?P<time>\[?{_TIME}\]? ?)?(?P<name>{HAN}{{2,3}})(?::|(?P<later> {{1,2}}{_TIME}))")


def find_placed_names(cues: Cues, others: Sequence[Match]) -> Iterator[Match]:
    """`others` are the text's other personal data."""
    text = cues.text
    neighbours = [other for other in others if other.label in _NEIGHBOURS]
    ends = [_start_with_cue(cues, other) for other in neighbours]
    ends += [cue.start for cue in cues.all if cue.kind == "SEX"]
    words = [_WORD_BEFORE.search(text, max(end - _REACH, 0), end) for end in ends]
    words += [_WORD_AFTER.match(text, other.end) for other in neighbours]
    for word in filter(None, words):
        if looks_like_a_name(word[1]) and not cues.first_within(*word.span(1)):
            yield Match(*word.span(1), PERSON, CUED)
    yield from (Match(*handle.span(1), PERSON, CUED) for handle in _HANDLE.finditer(text))
    yield from _speakers(text)


def _start_with_cue(cues: Cues, value: Match) -> int:
    """In 白雪，电话138…, the name is beside the cue."""
    cue = cues.last_before(value.start)
    return cue.start if cue and cues.kind_before(value.start, close=True) == value.label else value.start


def _speakers(text: str) -> Iterator[Match]:
    """Those of an exported chat, where each line starts with who spoke."""
    for line in _SPEAKER.finditer(f"\n{text}"):
        is_timed = line["time"] or line["later"]
        if has_a_names_form(line["name"]) and (is_timed or line["name"][0] not in WORDS_TOO):
            yield Match(*line.span("name"), PERSON, CUED).moved(-1)
