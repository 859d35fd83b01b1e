"""Vehicle plates of the mainland."""

import re
from collections.abc import Iterator

from zhtag.rules.match import Match
from zhtag.rules.pii.cues import CUED, SHAPED, Cues

_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_PLATE = re.compile(
    rf"[{_PROVINCES}] ?[a-z][ ·•・‧.-]?"
    r"(?P<serial>[0-9a-z]{5,6}|[0-9a-z]{4}(?:[挂警港澳领]|学(?![生校习院])))(?![0-9a-z])"
)
# The letters I and O are not issued, and only electric vehicles have a sixth character.
_ISSUED = re.compile(r"(?=(?:.*[0-9]){2})(?:[^io]{5}|[a-k][^io][0-9]{4}|[0-9]{5}[a-k])")
# These provinces' characters also end everyday words, which a product's name may follow: 全新 A12345.
_WORD = re.compile(r"[全最更崭重刷换]新|[里讯为度]云|[酷亮曜暗空夜]黑|[昂很太较宝]贵|[收隐珍典]藏|[李]宁")


def find_plates(cues: Cues) -> Iterator[Match]:
    text = cues.text
    for match in _PLATE.finditer(text):
        start, end = match.span()
        named = "PLATE" in (cues.kind_before(start), cues.kind_after(end))
        if _ISSUED.fullmatch(match["serial"]) and (named or not (start and _WORD.match(text, start - 1))):
            yield Match(start, end, "PLATE", SHAPED)
        elif named:
            yield Match(start, end, "PLATE", CUED)
