"""Personal data: numbers, network and postal addresses, and plates."""

from itertools import chain

from zhtag.rules.match import Match, without_overlaps
from zhtag.rules.pii.addresses import find_addresses
from zhtag.rules.pii.network import find_emails, find_ips
from zhtag.rules.pii.numbers import find_numbers
from zhtag.rules.pii.plates import find_plates
from zhtag.rules.plain import Plain

_FINDERS = (find_emails, find_ips, find_plates, find_numbers, find_addresses)


def scan(plain: Plain) -> list[Match]:
    return without_overlaps(chain.from_iterable(find(plain.text) for find in _FINDERS))
