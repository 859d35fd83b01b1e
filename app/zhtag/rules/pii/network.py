"""E-mail and IP addresses, and keys that their form gives away."""

import ipaddress
import re
from collections.abc import Iterator

import regex

from zhtag.rules.match import Match
from zhtag.rules.pii.cues import OTHER, SHAPED, Cues

_HOST = r"[a-z0-9][a-z0-9-]{0,62}"
_WELL_KNOWN = rf"(?:{_HOST}(?:[.。点]| dot )){{1,4}}(?:com|cn|net|org)(?:\.[a-z]{{2}})?(?![a-z0-9])"
_DOMAIN = re.compile(rf"@(?:{_HOST}\.){{1,8}}[a-z]{{2,24}}(?![a-z])|@(?:qq|163|126|gmail)(?![a-z0-9.。点])")
# Spaces, a Chinese full stop or a stand-in for @ count only before a well-known ending.
_LOOSE_DOMAIN = re.compile(rf"(?:[@#]|[(\[]at[)\]]| at |艾特) ?{_WELL_KNOWN}")
_SIGNS = ("@", "#", "(at)", "[at]", " at ", "艾特")
_MAILBOX = regex.compile(r"(?r)[a-z0-9_][a-z0-9_.%+'*-]* ?")  # It is read backwards from its @.
_A_WORD = re.compile("[a-z]+")

_DOTTED = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}(?![0-9a-z]|\.[0-9])")
_FIRST_BYTE = re.compile(r"(?:(?<![0-9a-z])(?<![0-9]\.)|(?<=ip))[0-9]{1,3}\Z")
_TWO_COLONS = re.compile(":[0-9a-f]{0,4}:")
_IPV6 = regex.compile(
    r"(?<![0-9a-z])(?:[0-9a-f]{1,4}+|(?=::))(?::[0-9a-f]{0,4}+){2,8}+(?:\.[0-9]{1,3}){0,3}(?![0-9a-z])"
)
_LONGEST_IPV6 = 46

_TOKEN = "[0-9a-z_-]"
# What to look for first, and the pattern from there.
_KEYS = {
    "eyj": ("SECRET", rf"(eyj{_TOKEN}{{8,}}(?:\.{_TOKEN}{{8,}}){{0,2}})"),
    "sk-": ("SECRET", rf"(?<!{_TOKEN})(sk-{_TOKEN}{{16,}})"),
    "ghp_": ("SECRET", r"(ghp_[0-9a-z]{20,})"),
    "akia": ("SECRET", r"(?<![0-9a-z])(akia[0-9a-z]{16})(?![0-9a-z])"),
    "ltai": ("SECRET", r"(?<![0-9a-z])(ltai[0-9a-z]{12,20})(?![0-9a-z])"),
    "://": ("SECRET", r"://[^\s/:@]{0,64}:([^\s/]{1,64})@"),
    "wxid_": ("ACCOUNT", r"(wxid_[0-9a-z_]{6,})"),
}
_KEY_PATTERNS = {opening: (label, re.compile(pattern)) for opening, (label, pattern) in _KEYS.items()}


def _places(text: str, string: str) -> Iterator[int]:
    at = text.find(string)
    while at >= 0:
        yield at
        at = text.find(string, at + 1)


def find_emails(cues: Cues) -> Iterator[Match]:
    text = cues.text
    for sign in _SIGNS:
        for at in _places(text, sign):
            exact = _DOMAIN.match(text, at) if text[at - 1 : at] != " " else None
            domain = exact or _LOOSE_DOMAIN.match(text, at)
            if not domain or not (mailbox := _MAILBOX.match(text, 0, at)):
                continue
            is_prose = sign == " at " and _A_WORD.fullmatch(mailbox[0])  # Look at example.com.
            if not is_prose:
                yield Match(mailbox.start(), domain.end(), "EMAIL")


def find_ips(cues: Cues) -> Iterator[Match]:
    text = cues.text
    for rest in _DOTTED.finditer(text):
        if first := _FIRST_BYTE.search(text, max(rest.start() - 3, 0), rest.start()):
            start, end = first.start(), rest.end()
            if max(map(int, text[start:end].split("."))) < 256 and not _is_version(cues, start, end):
                yield Match(start, end, "IP")
    position = 0
    while colons := _TWO_COLONS.search(text, position):
        position = colons.end()
        found = _IPV6.search(text, max(colons.start() - 4, 0), colons.start() + _LONGEST_IPV6)
        if found and found.start() < position:
            # A single colon after the address is the sentence's.
            written = found[0] if found[0].endswith("::") else found[0].removesuffix(":")
            position = max(position, found.end())
            if _is_ipv6(written):
                yield Match(found.start(), found.start() + len(written), "IP")


def _is_version(cues: Cues, start: int, end: int) -> bool:
    cue = cues.last_before(start)
    is_other = cue and cues.kind_before(start) == OTHER and not cues.text.endswith("地址", 0, cue.end)
    return bool(is_other) or cues.text.startswith(("版", " 版"), end)


def _is_ipv6(written: str) -> bool:
    # Source code is full of short ones, such as a::b.
    if not re.search("[0-9]", written) or not re.search("[0-9a-f]{4}", written):
        return False
    try:
        ipaddress.IPv6Address(written)
    except ValueError:
        return False
    return True


def find_keys(cues: Cues) -> Iterator[Match]:
    for opening, (label, pattern) in _KEY_PATTERNS.items():
        reached = 0
        for at in _places(cues.text, opening):
            if at >= reached and (key := pattern.match(cues.text, at)):
                yield Match(*key.span(1), label, SHAPED)
                reached = key.end()
