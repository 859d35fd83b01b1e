"""Phone, identity, card and company numbers: long runs of digits, told apart by checks and cue words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import phonenumbers
from stdnum import luhn
from stdnum.cn import ric, uscc

from zhtag.rules.match import Match
from zhtag.rules.pii.cues import CHECKED, CUED, OTHER, SHAPED, cue
from zhtag.rules.plain import in_digits

_GAP = r"(?: ?- ?| {1,2})"
_PHONE_GAP = rf"(?:{_GAP}|[.·])"
_CHINA = rf"(?:(?:\((?:\+|00)?86\)|(?:\+ ?|00)?86){_PHONE_GAP}?)"
_EXTENSION = r"(?:(?:-|转| ?(?:转?分机号?|ext\.?) ?)[0-9]{1,5}(?![0-9]))?"
_REGION = r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])[0-9]{4}"
_BIRTHDAY = "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
_IDENTITY = re.compile(rf"{_REGION}{_BIRTHDAY}[0-9]{{3}}[0-9x]")
# UnionPay, Visa, Mastercard, American Express, JCB, Diners, and the banks' older domestic ranges.
_ISSUER = re.compile(
    r"(?:6[0-9]|4[0-9]|9[458])[0-9]{14,17}|(?:5[1-5]|2[2-7]|35)[0-9]{14}|3[4678][0-9]{12,13}"
)


def _digits(written: str) -> str:
    return re.sub("[^0-9a-z]", "", written.replace("×", "x"))


def _is_identity(written: str) -> bool:
    # Not `ric.is_valid`: it refuses people who were born before their county had its present code.
    number = _digits(written)
    return bool(_IDENTITY.fullmatch(number)) and ric.calc_check_digit(number) == number[-1].upper()


def _is_card(written: str) -> bool:
    number = _digits(written)
    return bool(_ISSUER.fullmatch(number)) and luhn.is_valid(number)


def _is_company(written: str) -> bool:
    # Of the numbers without a letter, one in 31 passes by chance, so these must also start as a firm's does.
    return uscc.is_valid(written) and bool(not written.isdigit() or re.match(f"9[1-3]{_REGION}", written))


def _is_phone(written: str) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written.replace("·", " "), "CN"))
    except phonenumbers.NumberParseException:
        return False


def _is_taiwanese(written: str) -> bool:
    return phonenumbers.is_valid_number(phonenumbers.parse(written, "TW"))


class _Form(NamedTuple):
    label: str
    pattern: re.Pattern[str]
    check: Callable[[str], bool] | None  # Without one, the form counts only next to its cue.
    score: float


def _form(
    label: str, pattern: str, check: Callable[[str], bool] | None = None, score: float = CHECKED
) -> _Form:
    # A number ends where its digits do. One that has a unit or decimals is an amount.
    ending = r"(?![0-9%@]|(?!(?:[vw]x|qq|v)(?![0-9a-z]))[a-z]"  # 138…vx同号
    ending += r"|\.[0-9]{1,2}(?![0-9.、])| ?(?:[万亿]?[美欧日港]?元(?!旦)|[万亿](?![一-鿿])))"
    extension = _EXTENSION if label == "PHONE" else ""
    return _Form(label, re.compile(f"({pattern}){extension}{ending}"), check, score)


_CARD_GROUPS = rf"[0-9]{{4}}(?:{_GAP}?[0-9]{{4}}){{3}}"
_AREA = rf"(?:{_CHINA}?(?:\(0[0-9]{{2,3}}\)|0[0-9]{{2,3}}\)?)|{_CHINA}(?:\(0?[0-9]{{2,3}}\)|[0-9]{{2,3}}))"
_LOCAL = rf"[1-9][0-9]{{2,3}}{_PHONE_GAP}?[0-9]{{4}}"
_ABROAD = r"(?:\+|00|\((?:\+|00)(?=[0-9]{1,3}\)))[1-9](?:(?:\)? ?\(?|\)?[.-])[0-9])"
_FORMS = (
    _form("ID_CARD", rf"(?:[0-9]{_GAP}?){{17}}[0-9x×]", _is_identity),
    _form("CREDIT_CODE", rf"[159](?:{_GAP}?[0-9]){{7}}(?:{_GAP}?[0-9a-z]){{10}}", _is_company),
    _form("BANK_CARD", rf"{_CARD_GROUPS}{_GAP}?[0-9]{{1,3}}", _is_card),
    _form("BANK_CARD", _CARD_GROUPS, _is_card),
    _form("BANK_CARD", rf"[0-9]{{4}}{_GAP}?[0-9]{{6}}{_GAP}?[0-9]{{4,5}}", _is_card),
    _form("BANK_CARD", rf"[0-9]{{6}}(?:{_GAP}?[0-9]{{3,4}}){{3,4}}", _is_card),
    # A mobile number's groups have three digits or more, unlike a row of figures.
    _form("PHONE", rf"{_CHINA}?1[3-9][0-9](?:(?:{_PHONE_GAP}(?=[0-9]{{3}}))?[0-9]){{8}}", _is_phone),
    _form("PHONE", rf"{_AREA}{_PHONE_GAP}?{_LOCAL}", _is_phone),
    _form("PHONE", rf"[48]00(?:(?:{_PHONE_GAP}(?=[0-9]{{3}}))?[0-9]){{7}}", _is_phone),
    _form("PHONE", r"0(?:10|2[0-9]|[3-9][0-9]{2})-[0-9]{7,8}", bool, SHAPED),
    _form("PHONE", r"09[0-9]{2}[ -][0-9]{3}[ -]?[0-9]{3}", _is_taiwanese),
    # Only the numbering plan tells where a foreign number ends and the next one starts.
    *(_form("PHONE", rf"(?!00[0-9]{{5}}){_ABROAD}{{{count}}}", _is_phone) for count in range(14, 7, -1)),
    # Forms that have nothing to check: older numbers, and those with a digit too many or too few.
    _form("ID_CARD", r"[0-9]{14,18}[0-9x×]|[a-z]{1,2}[0-9]{6}\([0-9a]\)|[a-z][1289][0-9]{8}"),
    _form("CREDIT_CODE", r"[0-9a-z]{15,20}"),
    _form("BANK_CARD", rf"[0-9]{{12,23}}|[0-9]{{3,6}}(?:{_GAP}[0-9]{{3,6}}){{3,4}}"),
    _form(
        "PHONE",
        rf"{_CHINA}?1(?:{_PHONE_GAP}?[0-9]){{10}}|[0-9]{{7,12}}|{_LOCAL}|{_AREA}{_PHONE_GAP}[0-9]{{6,9}}",
    ),
)

_START = re.compile(
    r"[0-9+(a-z](?<![0-9].)(?:(?<![a-z])|(?<![0-9a-z].))(?=[a-z]?(?:[ ().·+-]{0,3}+[0-9]){6})"
)
# Digits that go on from a word, a decimal point or another group are no number of their own.
_CONTINUED = re.compile(
    r"(?<=[a-z])(?<!tel)(?<!phone)(?<!mobile)(?<!fax)(?<![vw]x)(?<!v)(?<!id)(?<!no)[0-9]"
    r"|(?<=[0-9]\.)(?!(?<=[1-9]\.)1[0-9]{10}(?![0-9]))[0-9]"
    r"|(?:(?<=[0-9]{4}[ -])[0-9]{4}|(?<=[0-9][ -])[0-9]{1,2})(?![0-9])"
)


def find_numbers(text: str) -> Iterator[Match]:
    text = in_digits(text)
    position, last_end = 0, -2
    while match := _START.search(text, position):
        start = match.start()
        position = start + 1
        if (start == last_end + 1 or not _CONTINUED.match(text, start)) and (found := _read(text, start)):
            yield found
            position = last_end = found.end


def _read(text: str, start: int) -> Match | None:
    """The first form that passes its check, unless a cue word names another."""
    named = unnamed = None
    for form in _FORMS:
        if not (number := form.pattern.match(text, start)):
            continue
        label = cue(text, *number.span(), close=form.check is None)
        if form.check and form.check(number[1]):
            found = Match(*number.span(), form.label, form.score)
            # One number in ten passes a card's check by chance, but hardly any an identity number's.
            if label == form.label or form.check is _is_identity:
                return found
            if label != OTHER:
                unnamed = unnamed or found
        elif label == form.label:
            named = named or Match(*number.span(), form.label, CUED)
    return unnamed if unnamed and (not named or unnamed.label != "BANK_CARD") else named
