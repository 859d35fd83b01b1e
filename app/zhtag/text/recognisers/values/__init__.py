"""Dates, times and amounts."""

import re
from decimal import Decimal

from zhtag.text.recognisers.found import Found
from zhtag.text.recognisers.plain import Plain

_AMOUNT = re.compile(r"(?<![0-9a-z.])([0-9]{1,12}(?:\.[0-9]{1,6})?)([万亿]?)([元%])")


def scan(plain: Plain) -> list[Found]:
    found = []
    for match in _AMOUNT.finditer(plain.text):
        number = f"{(Decimal(match[1]) * {'': 1, '万': 10**4, '亿': 10**8}[match[2]]).normalize():f}"
        label, value = ("MONEY", f"{number} CNY") if match[3] == "元" else ("PERCENT", number)
        found.append(Found(*match.span(), label, value=value))
    return found
