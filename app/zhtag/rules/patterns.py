"""Users' own kinds of data, as regular expressions on an engine that cannot backtrack."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from zhtag.errors import InputError
from zhtag.rules.match import Match

_LABELLED = re.compile(r"(\w{1,40})=(.+)", re.DOTALL)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
# One search is linear, but a search for each match of `a.*b|a` is not. So each sees only a window.
_WINDOW = 1000


class Pattern:
    """`LABEL=REGEX`. If it has a group named `value`, only that is the match."""

    def __init__(self, written: str) -> None:
        import re2  # Few need it, and it would slow every start.

        labelled = _LABELLED.fullmatch(written)
        if not labelled:
            raise InputError("a pattern is LABEL=REGEX, with a label of up to 40 letters, digits and _")
        self.label = labelled[1]
        options = re2.Options()
        options.never_nl, options.log_errors = True, False
        try:
            self._regex = re2.compile(f"(?m){labelled[2]}", options)
        except (re2.error, UnicodeError) as error:
            reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
            raise InputError(
                f"the pattern for {self.label} is not in RE2's syntax, which has no look-around "
                f"or back-references: {reason}"
            ) from None
        self._group = self._regex.groupindex.get("value", 0)

    def find(self, text: str) -> list[Match]:
        """In the text as it is written, and in half width. Matches may overlap."""
        spellings = dict.fromkeys([text, text.translate(_NARROW)])
        spans = [span for spelling in spellings for span in self._spans(spelling)]
        return [Match(start, end, self.label) for start, end in spans if start < end]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        position = 0
        while position < len(text):
            origin = max(position - 1, 0)  # The character before tells ^ and \b what they need.
            window = text[origin : position + 2 * _WINDOW]
            first, stop = position - origin, position + _WINDOW
            position = stop
            for match in self._regex.finditer(window, first):
                if origin + match.start() >= stop:
                    break
                if match.end() == len(window):
                    match = self._whole(text, origin, match)
                if match:
                    start, end = match.span(self._group)
                    yield origin + start, origin + end
                    position = max(position, origin + match.end())

    def _whole(self, text: str, origin: int, cut: Any) -> Any:
        """A match that reached its window's end, in windows that grow until it does not."""
        match, size = cut, cut.end()
        while match and match.end() == size and origin + size < len(text):
            size *= 2
            match = self._regex.match(text[origin : origin + size], cut.start())
        return match


@lru_cache(maxsize=256)  # The service makes a task for each request.
def compiled(written: str) -> Pattern:
    return Pattern(written)
