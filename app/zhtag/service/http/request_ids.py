"""Giving each request an id, which its reply and its log lines carry."""

import logging
import random
import re
from contextvars import ContextVar

from starlette.types import Scope

REQUEST_ID = "X-Request-ID"
_HEADER = REQUEST_ID.lower().encode()
# No spaces or control characters, so that an id cannot pass for more of a log line.
_USABLE = re.compile(rb"[!-~]{1,200}")

current_id: ContextVar[bytes] = ContextVar("request id", default=b"")


def new_id() -> bytes:
    return b"%032x" % random.getrandbits(128)  # uuid4 makes a system call, and an id is no secret.


def name_the_request(record: logging.LogRecord) -> bool:
    """A logging filter that provides `%(request)s`."""
    record.request = f"[{request_id.decode()}] " if (request_id := current_id.get()) else ""
    return True


def take_id(scope: Scope) -> tuple[bytes, bytes]:
    """The header for the reply, with the client's id or a new one."""
    given = dict(scope["headers"]).get(_HEADER)
    request_id = given if given and _USABLE.fullmatch(given) else new_id()
    current_id.set(request_id)  # Never reset: the task is this request's, and uvicorn logs in it last.
    return _HEADER, request_id
