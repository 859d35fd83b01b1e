"""Personal data: numbers, addresses, accounts, secrets, and names that their place gives away."""

from zhtag.rules.match import Match, united
from zhtag.rules.pii.addresses import find_addresses
from zhtag.rules.pii.cued_names import find_cued_names
from zhtag.rules.pii.cues import Cues
from zhtag.rules.pii.fields import find_fields
from zhtag.rules.pii.latin_names import find_latin_names
from zhtag.rules.pii.network import find_emails, find_ips, find_keys
from zhtag.rules.pii.numbers import find_numbers
from zhtag.rules.pii.placed_names import find_placed_names
from zhtag.rules.pii.plates import find_plates
from zhtag.rules.plain import Plain

# Of two matches of the same text, the earlier finder's stands.
_FINDERS = (find_emails, find_ips, find_plates, find_numbers, find_keys, find_fields)


def scan(plain: Plain) -> list[Match]:
    """Matches that overlap become one, since the rest of either would give it away."""
    return united(candidates(plain))


def candidates(plain: Plain) -> list[Match]:
    """Every match, also one that lies inside another."""
    cues = Cues(plain)
    found = [match for find in _FINDERS for match in find(cues)]
    found += list(find_addresses(cues, found))
    return [*found, *find_cued_names(cues), *find_placed_names(cues, found), *find_latin_names(cues)]
