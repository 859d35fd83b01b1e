"""Names and nicknames after a field or a role: 姓名：, 收件人, 被告, "name":, 昵称."""

import re
from collections.abc import Iterator

from zhtag.rules.divisions import divisions
from zhtag.rules.match import PERSON, Match
from zhtag.rules.pii import name_forms as forms
from zhtag.rules.pii.cues import CUED, Cue, Cues
from zhtag.rules.pii.name_forms import HAN, looks_like_a_name
from zhtag.rules.surnames import GIVEN, SURNAME, SURNAMES

_MARKS = r"""[ \t:=>"'“「【\[)】\]]|\*\*(?=[: ])"""
_LINK = re.compile(rf"(?:\([^()\n]{{1,8}}\)|{_MARKS}|叫做?|[是为]|[改换写][成为]){{0,8}}")
_OF_A_FORM = re.compile("[:=>]")
_AFTER_A_COMMA = re.compile(f"[,，|] ?({HAN}{{2,4}})(?!{HAN})")
_LONGEST_LIST = 30

_RUN = re.compile(f"{HAN}{{1,9}}")
_LONE_SURNAME = re.compile(SURNAME)
_MASKED = rf"\*{{1,2}}{HAN}{{1,2}}(?!{HAN}|\*)"
_SPACED = f"{SURNAME}(?: {{1,2}}[{GIVEN}]){{1,2}}(?!{HAN})"
_DOTTED = f"{HAN}{{1,8}}(?:·{HAN}{{1,8}}){{1,3}}"
_UNUSUAL = re.compile(f"{_MASKED}|{_SPACED}|{_DOTTED}")
_FIRM = re.compile(f"{HAN}*(?:公司|集团|银行|医院|学校|中心|商行|[局厂店部])")
_PREPOSITIONS = "向于应曾"

_CAPITALISED = "[A-Z](?:['-]?[A-Za-z]){1,19}(?![A-Za-z])"
_NEXT_WORD = f"(?:[ /]|, (?=[A-Z]{{2}})){_CAPITALISED}(?![:=])"
_LATIN = re.compile(f"{_CAPITALISED}(?:{_NEXT_WORD}){{0,3}}(?![0-9_@=]|[.][a-z])")
_LOWER_LATIN = re.compile(r"[a-z]{2,20}(?: [a-z]{2,20}(?![:=a-z]))?(?![0-9a-z_.@(-])")
_NO_LATIN_NAME = re.compile(r"(?:null|none|true|false|unknown|string|test|the|not|is|id|vip|per)\b", re.ASCII)

_QUOTED = re.compile(r"""(?<=[“「【\["'])[^”」】\]"'\n]{1,24}(?=[”」】\]"'])""")
_UNQUOTED = re.compile(r"""[^\s，,。;:!?、()"'“”&<>\[\]{}|]{1,16}""")
_AFTER_A_NICKNAME = re.compile("的(?:人|男子|女子|用户|网友|那个|账号|$)")


def find_cued_names(cues: Cues) -> Iterator[Match]:
    for cue in cues.all:
        if cue.kind in ("NAME", "ROLE"):
            spans = _Field(cues, cue).names()
        elif cue.kind == "NICKNAME":
            spans = _nickname(cues.text, cue)
        elif cue.kind == "SURNAME" and (surname := _LONE_SURNAME.match(cues.text, cue.end)):
            spans = [surname.span()]
        else:
            continue
        yield from (Match(start, end, PERSON, CUED) for start, end in spans)


def _link(text: str, cue: Cue) -> str:
    link = _LINK.match(text, cue.end)
    return link[0] if link else ""


class _Field:
    """A cue, and what follows it."""

    def __init__(self, cues: Cues, cue: Cue) -> None:
        self._cues, self._text = cues, cues.text
        self._word, self._link = cues.text[cue.start : cue.end], _link(cues.text, cue)
        self._start = cue.end + len(self._link)
        self._is_a_role = cue.kind == "ROLE"
        # After 姓名：, any short word is a name. But anything has a `name`, and anything follows a role.
        self._takes_any = not self._is_a_role and self._word != "name" and bool(_OF_A_FORM.search(self._link))

    def names(self) -> list[tuple[int, int]]:
        word = _AFTER_A_COMMA.match(self._text, self._start)
        if word and not self._is_a_role and looks_like_a_name(word[1]):
            return [word.span(1)]
        spans: list[tuple[int, int]] = []
        start = self._start
        while len(spans) < _LONGEST_LIST and (
            end := self._end_of_latin(start) or self._end_of_chinese(start)
        ):
            spans.append((start, end))
            if not self._text.startswith(("、", "/"), end):
                break
            start = end + 1
        return spans

    def _end_of_latin(self, start: int) -> int | None:
        if not "a" <= self._text[start : start + 1] <= "z" or _NO_LATIN_NAME.match(self._text, start):
            return None
        if self._is_a_role and not self._word.startswith(("mr", "ms", "dr")):
            return None
        name = _LATIN.match(self._cues.plain.cased, start)
        if self._word == "name":
            return name.end() if name and " " in name[0] else None
        if self._takes_any or not self._word.isascii():
            name = name or _LOWER_LATIN.match(self._text, start)
        return name.end() if name else None

    def _end_of_chinese(self, start: int) -> int | None:
        if not self._is_a_role and (unusual := _UNUSUAL.match(self._text, start)):
            return unusual.end()
        if titled := forms.TITLED.match(self._text, start):
            is_a_name = not self._is_a_role and not forms.ORDINARY_WORD.match(self._text, start)
            return titled.end(1) if is_a_name else None
        run = _RUN.match(self._text, start)
        if not run or self._cues.first_within(start, start + 1):
            return None
        # The next field may follow with nothing between: 姓名白雪电话138….
        next_cue = self._cues.first_within(start + 2, run.end())
        word = self._text[start : next_cue.start if next_cue else run.end()]
        if _FIRM.fullmatch(word) or forms.NO_VALUE.match(word):
            return None
        if self._is_whole_name(word):
            return start + len(word)
        opening = self._opening_name(word)
        return start + len(opening) if opening else None

    def _is_whole_name(self, word: str) -> bool:
        if self._takes_any and len(word) <= 4:
            return True
        is_a_value = not self._is_a_role or self._link.endswith(("=", '"', "'"))
        return looks_like_a_name(word) if is_a_value else forms.has_a_names_form(word)

    def _opening_name(self, words: str) -> str | None:
        """The name that a sentence starts with, as in 被告金鑫与…."""
        name = forms.FULL_NAME.match(words)
        if not name or forms.ORDINARY_WORD.match(words) or not divisions().isdisjoint([words[:2], words[:3]]):
            return None
        if self._is_a_role:
            return name[0] if words[0] in SURNAMES and len(name[0]) > 2 else None
        return None if words[0] in _PREPOSITIONS else name[0]


def _nickname(text: str, cue: Cue) -> list[tuple[int, int]]:
    link = _link(text, cue)
    start = cue.end + len(link)
    quoted = _QUOTED.match(text, start)
    nickname = quoted or _UNQUOTED.match(text, start)
    if not nickname or nickname[0] != nickname[0].strip() or _NO_LATIN_NAME.fullmatch(nickname[0]):
        return []
    if quoted:
        return [quoted.span()]
    if ":" not in link and forms.SENTENCE.match(nickname[0]):
        return []
    rest = _AFTER_A_NICKNAME.search(text, start + 1, nickname.end())
    return [(start, rest.start() if rest else nickname.end())]
