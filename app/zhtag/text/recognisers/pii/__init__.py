"""Personal data: numbers, network and postal addresses, and plates."""

from itertools import chain

from zhtag.text.recognisers.found import Found, without_overlaps
from zhtag.text.recognisers.pii.addresses import find_addresses
from zhtag.text.recognisers.pii.network import find_emails, find_ips
from zhtag.text.recognisers.pii.numbers import find_numbers
from zhtag.text.recognisers.pii.plates import find_plates
from zhtag.text.recognisers.plain import Plain

_FINDERS = (find_emails, find_ips, find_plates, find_numbers, find_addresses)


def scan(plain: Plain) -> list[Found]:
    return without_overlaps(chain.from_iterable(find(plain.text) for find in _FINDERS))
