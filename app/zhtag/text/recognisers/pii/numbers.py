"""Phone, identity, card and company numbers: long runs of digits, told apart by checks and cue words."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import phonenumbers
from stdnum import luhn
from stdnum.cn import ric, uscc

from zhtag.text.recognisers.found import Found
from zhtag.text.recognisers.pii.cues import CHECKED, CUED, OTHER, cue

_GAP = r"(?: ?- ?| {1,2})"
_PHONE_GAP = rf"(?:{_GAP}|[.·])"
_CHINA = rf"(?:(?:\((?:\+|00)?86\)|(?:\+ ?|00)?86){_PHONE_GAP}?)"
_EXTENSION = r"(?:(?:-|转| ?(?:转?分机号?|ext\.?) ?)[0-9]{1,5}(?![0-9]))?"
_REGION = r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])[0-9]{4}"
_BIRTHDAY = rf"[0-9]{{2}}{_GAP}?(?:0[1-9]|1[0-2]){_GAP}?(?:0[1-9]|[12][0-9]|3[01])"
_IDENTITY = re.compile(rf"{_REGION}(?:19|20){_BIRTHDAY}[0-9]{{3}}[0-9x]")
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


def _is_phone(written: str, region: str = "CN") -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written.replace("·", " "), region))
    except phonenumbers.NumberParseException:
        return False


class _Form(NamedTuple):
    label: str
    pattern: re.Pattern[str]
    check: Callable[[str], bool] | None  # Without one, the form counts only beside its cue.
    score: float


def _form(
    label: str, pattern: str, check: Callable[[str], bool] | None = None, score: float = CHECKED
) -> _Form:
    # A number ends where its digits do. One that has a unit or decimals is an amount.
    ending = r"(?![0-9a-z%@]|\.[0-9]{1,2}(?![0-9.、])| ?(?:[万亿]?[美欧日港]?元|[万亿](?![\u4e00-\u9fff])))"
    extension = _EXTENSION if label == "PHONE" else ""
    return _Form(label, re.compile(f"({pattern}){extension}{ending}"), check, score)


_CARD_GROUPS = rf"[0-9]{{4}}(?:{_GAP}?[0-9]{{4}}){{3}}"
_FORMS = (
    _form("ID_CARD", rf"(?:[0-9]{_GAP}?){{17}}[0-9x×]", _is_identity),
    _form("CREDIT_CODE", rf"[159](?:{_GAP}?[0-9]){{7}}(?:{_GAP}?[0-9a-z]){{10}}", _is_company),
    _form("BANK_CARD", rf"{_CARD_GROUPS}{_GAP}?[0-9]{{1,3}}", _is_card),
    _form("BANK_CARD", _CARD_GROUPS, _is_card),
    _form("BANK_CARD", rf"[0-9]{{4}}{_GAP}?[0-9]{{6}}{_GAP}?[0-9]{{4,5}}", _is_card),
    _form("BANK_CARD", rf"[0-9]{{6}}{_GAP}(?:[0-9]{_GAP}?){{9,12}}[0-9]", _is_card),
    # Mobile numbers in groups of three or more, then landlines, service lines and other countries.
    _form("PHONE", rf"{_CHINA}?1[3-9][0-9](?:(?:{_PHONE_GAP}(?=[0-9]{{3}}))?[0-9]){{8}}", _is_phone),
    _form(
        "PHONE",
        rf"(?:{_CHINA}?(?:\(0[0-9]{{2,3}}\)|0[0-9]{{2,3}})|{_CHINA}(?:\([0-9]{{2,3}}\)|[0-9]{{2,3}}))"
        rf"{_PHONE_GAP}?[0-9]{{3,4}}{_PHONE_GAP}?[0-9]{{4}}",
        _is_phone,
    ),
    _form("PHONE", rf"[48]00(?:{_PHONE_GAP}?[0-9]){{7}}", _is_phone),
)

# Where a number may start: not inside a word, unless the word is a cue, and not after a decimal point.
_START = re.compile(r"[0-9+(](?<![0-9].)(?<![0-9][0-9]\..)(?=(?:[ ().·+-]{0,3}+[0-9]){6})")
_LIST = re.compile(r" ?(?:[、/，,;或和及与]|或者|还有)? ?")
_DIGIT_BY_DIGIT = re.compile("[零〇幺一二三四五六七八九]{7,}")
_TO_DIGITS = str.maketrans("零〇幺一二三四五六七八九", "001123456789")


def find_numbers(text: str) -> Iterator[Found]:
    text = _DIGIT_BY_DIGIT.sub(lambda match: match[0].translate(_TO_DIGITS), text)
    position = 0
    while match := _START.search(text, position):
        start = match.start()
        position = start + 1
        for form in _FORMS:
            if number := form.pattern.match(text, start):
                named = cue(text, *number.span())
                if named != OTHER and form.check and form.check(number[1]):
                    yield Found(*number.span(), form.label, form.score)
                elif named == form.label:
                    yield Found(*number.span(), form.label, CUED)
                else:
                    continue
                position = number.end()
                break
