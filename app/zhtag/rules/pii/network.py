"""E-mail and IP addresses."""

import ipaddress
import re
from collections.abc import Iterator

from zhtag.rules.match import Match
from zhtag.rules.pii.cues import OTHER, cue

_EMAIL = re.compile(
    r"(?<![\w.%+'-])[.%+'-]*+(\w[\w.%+'-]*+"
    r"(?:@(?:[a-z\d][a-z\d-]*+\.)+[a-z]{2,}+(?!\d)"
    # Spaces, a Chinese full stop or a stand-in for @ count only before a well-known ending.
    r"| ?(?:@|#|\(at\)|\[at\]) ?(?:[a-z\d][a-z\d-]*+[.。])+(?:com|cn|net|org)(?![a-z\d])))",
    re.ASCII,
)
_AT = re.compile(r"[@#]|at[)\]]")
_IPV4 = re.compile(r"[0-9](?<![0-9a-z].)(?<![0-9]\..)[0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![0-9a-z]|\.[0-9])")
_IPV4_AFTER_IP = re.compile(r"ip([0-9]{1,3}(?:\.[0-9]{1,3}){3})(?![0-9a-z]|\.[0-9])")
_IPV6 = re.compile(
    r"[0-9a-f:](?<![0-9a-z].)(?<![0-9a-f:]:.)[0-9a-f]{0,3}+(?::[0-9a-f]{0,4}+){1,8}+(?:\.[0-9]{1,3}){0,3}(?![0-9a-z])"
)


def find_emails(text: str) -> Iterator[Match]:
    if _AT.search(text):
        for match in _EMAIL.finditer(text):
            yield Match(*match.span(1), "EMAIL")


def find_ips(text: str) -> Iterator[Match]:
    spans = [match.span() for match in _IPV4.finditer(text)]
    spans += [match.span(1) for match in _IPV4_AFTER_IP.finditer(text)]
    for start, end in spans:
        version = cue(text, start, end) == OTHER or text.startswith(("版", " 版"), end)
        if max(map(int, text[start:end].split("."))) < 256 and not version:
            yield Match(start, end, "IP")
    for match in _IPV6.finditer(text):
        # A colon before or after the address is the sentence's.
        start = match.start() + (match[0][0] == ":" != match[0][1])
        end = match.end() - (match[0][-1] == ":" != match[0][-2])
        if _is_ipv6(text[start:end]):
            yield Match(start, end, "IP")


def _is_ipv6(written: str) -> bool:
    # Source code is full of short ones, such as a::b.
    if not re.search("[0-9]", written) or not re.search("[0-9a-f]{4}", written):
        return False
    try:
        ipaddress.IPv6Address(written)
    except ValueError:
        return False
    return True
