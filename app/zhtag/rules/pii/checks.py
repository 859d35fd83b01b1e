"""Check digits and numbering plans. Each function takes a number as a plain text has it."""

import re
from typing import Any

import phonenumbers
from stdnum import luhn
from stdnum.cn import ric, uscc

REGION = r"(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])[0-9]{4}"
BIRTHDAY = "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
_IDENTITY = re.compile(rf"{REGION}{BIRTHDAY}[0-9]{{3}}[0-9x]")
# UnionPay, Visa, Mastercard, American Express, JCB, Diners, and the banks' older domestic ranges.
_ISSUER = re.compile(
    r"(?:6[0-9]|4[0-9]|9[458])[0-9]{14,17}|(?:5[1-5]|2[2-7]|35)[0-9]{14}|3[4678][0-9]{12,13}"
)
_PLAN: Any = phonenumbers.PhoneMetadata.metadata_for_region("CN")
_MOBILE = re.compile(_PLAN.mobile.national_number_pattern)
_TAIWANESE_LETTERS = "abcdefghjklmnpqrstuvxywzio"  # They stand for 10 to 35.
_TAIWANESE_WEIGHTS = (1, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1)


def _bare(written: str) -> str:
    return re.sub("[^0-9a-z]", "", written.replace("×", "x"))


def has_identity_form(written: str) -> bool:
    return bool(_IDENTITY.fullmatch(_bare(written)))


def is_identity(written: str) -> bool:
    # Not `ric.is_valid`: it refuses people who were born before their county had its present code.
    number = _bare(written)
    return has_identity_form(number) and ric.calc_check_digit(number) == number[-1].upper()


def is_taiwanese_identity(written: str) -> bool:
    digits = f"{10 + _TAIWANESE_LETTERS.index(written[0])}{written[1:]}"
    return (
        sum(int(digit) * weight for digit, weight in zip(digits, _TAIWANESE_WEIGHTS, strict=True)) % 10 == 0
    )


def is_card(written: str) -> bool:
    number = _bare(written)
    return bool(_ISSUER.fullmatch(number)) and luhn.is_valid(number)


def is_company(written: str) -> bool:
    # Of the numbers without a letter, one in 31 passes by chance, so these must also start as a firm's does.
    return uscc.is_valid(written) and bool(not written.isdigit() or re.match(f"9[1-3]{REGION}", written))


def is_phone(written: str, region: str = "CN") -> bool:
    if region == "CN" and _MOBILE.fullmatch(written):  # Most are, and parsing takes fifty times as long.
        return True
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(re.sub("[·_,，/]", " ", written), region))
    except phonenumbers.NumberParseException:
        return False


def is_taiwanese_phone(written: str) -> bool:
    return is_phone(written, "TW")


def is_phone_without_plus(written: str) -> bool:
    return is_phone(f"+{_bare(written)}")
