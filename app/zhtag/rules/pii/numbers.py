"""Phone, identity, card and company numbers: long runs of digits, told apart by checks and cue words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from zhtag.rules.match import Match
from zhtag.rules.pii import checks
from zhtag.rules.pii.cues import CHECKED, CUED, OTHER, SHAPED, Cues
from zhtag.rules.plain import in_digits

_GAP = r"(?: ?- ?| {1,2}|[.·_])"
_CHINA = rf"(?:(?:\((?:\+|00)?86\)|(?:\+ ?|00)?86){_GAP}?)"
_EXTENSION = r"(?:(?:-|转|#| ?(?:转?分机号?|ext\.?) ?)[0-9]{1,5}(?![0-9]))?"
_AS_FLOAT = r"(?:\.00?(?![0-9.]))?"  # What a spreadsheet makes of a number.
_END = r"(?![0-9]|\.[0-9]{2}(?![0-9.、]))"  # One that has cents is an amount.
_MOBILE = "1[3-9][0-9]{9}"


class _Form(NamedTuple):
    label: str
    pattern: re.Pattern[str]
    check: Callable[[str], bool] | None  # Without one, the form counts only next to its cue.
    score: float


def _form(
    label: str, pattern: str, check: Callable[[str], bool] | None = None, score: float = CHECKED
) -> _Form:
    extension = _EXTENSION if label == "PHONE" else ""
    return _Form(label, re.compile(f"({pattern}){extension}{_AS_FLOAT}{_END}"), check, score)


def _shape(label: str, pattern: str) -> _Form:
    """A form that tells enough by itself."""
    return _form(label, f"(?:{pattern})(?![a-z])", bool, SHAPED)


_CARD_GROUPS = rf"[0-9]{{4}}(?:{_GAP}?[0-9]{{4}}){{3}}"
_AREA = rf"(?:{_CHINA}?(?:\(0[0-9]{{2,3}}\)|0[0-9]{{2,3}}\)?)|{_CHINA}(?:\(0?[0-9]{{2,3}}\)|[0-9]{{2,3}}))"
_LOCAL = rf"[1-9][0-9]{{2,3}}{_GAP}?[0-9]{{4}}"
_ABROAD = r"(?:\+|00|\((?:\+|00)(?=[0-9]{1,3}\)))[1-9](?:(?:\)? ?\(?|\)?[.-])[0-9])"
_IDENTITY = rf"(?:[0-9]{_GAP}?){{17}}[0-9x×]"
_FORMS = (
    _form("ID_CARD", _IDENTITY, checks.is_identity),
    _form("CREDIT_CODE", r"[159](?:[ -]?[0-9]){7}(?:[ -]?[0-9a-z]){10}(?![a-z])", checks.is_company),
    _form("BANK_CARD", rf"{_CARD_GROUPS}{_GAP}?[0-9]{{1,3}}", checks.is_card),
    _form("BANK_CARD", _CARD_GROUPS, checks.is_card),
    _form("BANK_CARD", r"[0-9]{4}(?:[/,，][0-9]{4}){3}", checks.is_card),
    _form("BANK_CARD", rf"[0-9]{{4}}{_GAP}?[0-9]{{6}}{_GAP}?[0-9]{{4,5}}", checks.is_card),
    _form("BANK_CARD", rf"[0-9]{{6}}(?:{_GAP}?[0-9]{{3,4}}){{3,4}}", checks.is_card),
    # A mobile number's groups have three digits or more, or else one each, unlike a row of figures.
    _form("PHONE", rf"(?:{_CHINA}|0)?1[3-9][0-9](?:(?:{_GAP}(?=[0-9]{{3}}))?[0-9]){{8}}", checks.is_phone),
    _form("PHONE", r"1[3-9][0-9](?:[/,，][0-9]{4}){2}|1(?:[ -][0-9]){10}", checks.is_phone),
    _form("PHONE", r"1[3-9][ -][0-9]{3,5}[ -][0-9]{4,6}", checks.is_phone),
    _form("PHONE", rf"{_AREA}{_GAP}?{_LOCAL}", checks.is_phone),
    _form("PHONE", rf"[48]00(?:(?:{_GAP}(?=[0-9]{{3}}))?[0-9]){{7}}", checks.is_phone),
    _shape("PHONE", r"0(?:10|2[0-9]|[3-9][0-9]{2})-[0-9]{7,8}"),
    _shape("PHONE", f"(?:{_MOBILE}){{2}}"),
    # Taiwan, Hong Kong and Macao.
    _form("PHONE", r"09[0-9]{2}[ -]?[0-9]{3}[ -]?[0-9]{3}", checks.is_taiwanese_phone),
    _form(
        "PHONE", r"(?:\(0[2-8][0-9]?\) ?|0[2-8][0-9]?[ -])[0-9]{2,4}[ -]?[0-9]{4}", checks.is_taiwanese_phone
    ),
    _form("PHONE", r"\(?(?:85[23]|886)\)?(?:[ -]?[0-9]){8,9}", checks.is_phone_without_plus),
    _shape("PHONE", r"[569][0-9]{3}(?<!00)[ -][0-9]{4}(?<!00)(?![ -][0-9])"),
    _form("ID_CARD", "[a-z][1289][0-9]{8}", checks.is_taiwanese_identity),
    _shape("ID_CARD", r"[a-z]{1,2}[0-9]{6} ?\([0-9a]\)|[157][0-9]{6}\([0-9]\)"),
    # Only the numbering plan tells where a foreign number ends and the next one starts.
    *(
        _form("PHONE", rf"(?!00[0-9]{{5}}){_ABROAD}{{{count}}}", checks.is_phone)
        for count in range(14, 7, -1)
    ),
    # What is left of a masked number still narrows it down to a few people.
    _shape("PHONE", r"1[3-9][0-9][ -]?[*x×]{4}[ -]?[0-9]{4}"),
    _shape("ID_CARD", rf"{checks.REGION}(?:\*{{8}}[0-9]{{3}}[0-9x]|{checks.BIRTHDAY}[*x]{{4}})"),
    _shape("BANK_CARD", r"[3-6][0-9]{3,5}(?: ?\*){6,11} ?[0-9]{3,4}"),
    _shape("PASSPORT", rf"[eg](?!{checks.BIRTHDAY})[0-9]{{8}}|e[a-hj-np-z][0-9]{{7}}"),
    # Forms that have nothing to check: older numbers, and those with a digit too many or too few.
    _form("ID_CARD", rf"{_IDENTITY}|[0-9]{{14,18}}[0-9x×]|[a-z]{{1,2}}[0-9]{{6,9}}a?"),
    _form("CREDIT_CODE", r"[0-9a-z]{15,20}(?![a-z])"),
    _form("BANK_CARD", rf"[0-9]{{10,23}}|[0-9]{{3,6}}(?:{_GAP}[0-9]{{3,7}}){{2,4}}"),
    _form("PHONE", rf"{_CHINA}?1(?:{_GAP}?[0-9]){{10}}|[0-9]{{7,12}}|{_AREA}{_GAP}[0-9]{{6,9}}"),
    _form("PHONE", rf"(?:\(?[0-9]{{2,4}}\)?[ -]?)?{_LOCAL}"),
)
# Other cues that name a label's numbers.
_ALSO_NAMES = {"BANK": "BANK_CARD", "LOGIN": "BANK_CARD"}

_DIGITS = re.compile(r"[0-9](?<![0-9].)(?=(?:[ ().·+_/,，-]{0,3}[0-9*×]){5}|[0-9]{2}[ -]?xxxx)")
# What a number may start with, before its first digit.
_OPENING = re.compile(r"(?:\(?\+ ?|\(|(?<![0-9a-z])[a-z]{1,2})\Z")
# Digits that go on from a decimal point or another group are no number of their own.
_CONTINUED = re.compile(
    rf"(?<=[0-9]\.)(?!(?<=[1-9]\.){_MOBILE}(?![0-9]))[0-9]"
    r"|(?:(?<=[0-9]{4}[ -])[0-9]{4}|(?<=[0-9][ -])[0-9]{1,2})(?![0-9])"
)
_UNIT = re.compile("[万亿]?[美欧日港]?元(?:整|的|左右|人民币|(?![一-鿿]))|[万亿](?![一-鿿])|%(?![0-9a-f]{2})")
_ROOM_AND_MOBILE = re.compile(f"(?<=[元栋幢楼座号室层-])[0-9]{{3,4}}({_MOBILE})(?![0-9])")
_HEX = "[0-9a-f]"
_HASH = re.compile(
    rf"(?<![0-9a-z])(?:{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}|(?=[0-9]{{0,63}}[a-f]){_HEX}{{24,64}})(?![0-9a-z])"
)
_LONGEST_HASH = 64


def find_numbers(cues: Cues) -> Iterator[Match]:
    text = in_digits(cues.text)
    position, last_end = 0, -2
    while digit := _DIGITS.search(text, position):
        at, position = digit.span()
        if at != last_end + 1 and _CONTINUED.match(text, at):
            continue
        opening = _OPENING.search(text, max(at - 3, last_end, 0), at)
        found = (opening and _read(text, opening.start(), cues)) or _read(text, at, cues)
        found = found or _after_a_room(text, at, cues)
        if found and not _in_a_hash(text, found):
            yield found
            position = last_end = found.end


def _read(text: str, start: int, cues: Cues) -> Match | None:
    """The first form that passes its check, unless a cue word names another."""
    named = unnamed = None
    for form in _FORMS:
        if not (number := form.pattern.match(text, start)):
            continue
        before = cues.kind_before(start, close=form.check is None)
        kinds = (before, cues.kind_after(number.end()))
        is_named = any(_ALSO_NAMES.get(kind or "", kind) == form.label for kind in kinds)
        is_amount = bool(_UNIT.match(text, number.end()))
        if not form.check or not form.check(number[1]):
            if is_named and not is_amount:
                named = named or Match(*number.span(), form.label, CUED)
            continue
        found = Match(*number.span(), form.label, form.score)
        # One number in ten passes a card's check by chance, but hardly any an identity number's.
        if is_named or form.check is checks.is_identity:
            return found
        if before != OTHER and not is_amount:
            unnamed = unnamed or found
    if named and (not unnamed or unnamed.label == "BANK_CARD" or unnamed.end < named.end):
        return named
    return unnamed or _mistyped_identity(text, start, cues)


def _mistyped_identity(text: str, start: int, cues: Cues) -> Match | None:
    """A region and a birthday in their places tell more than a wrong last digit does."""
    number = _FORMS[0].pattern.match(text, start)
    if number and checks.has_identity_form(number[1]) and cues.kind_before(start) != OTHER:
        return Match(*number.span(), "ID_CARD", CUED)
    return None


def _after_a_room(text: str, start: int, cues: Cues) -> Match | None:
    """As in 1单元50213912345678."""
    both = _ROOM_AND_MOBILE.match(text, start)
    if both and cues.kind_before(start, close=True) is None and checks.is_phone(both[1]):
        return Match(*both.span(), "PHONE", SHAPED)
    return None


def _in_a_hash(text: str, found: Match) -> bool:
    """Or in a UUID."""
    around = _HASH.finditer(text, max(found.end - _LONGEST_HASH, 0), found.start + _LONGEST_HASH + 1)
    return any(each.start() <= found.start and found.end <= each.end() for each in around)
