"""Declining a request, under a code that clients can act on."""

from zhtag.errors import ZhtagError


class Refusal(ZhtagError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def over_limit(what: str, limit: int, option: str) -> Refusal:
    return Refusal("too_large", f"{what}: the limit is {limit:,} ({option})")
