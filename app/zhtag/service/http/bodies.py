"""Reading and validating a request's body, in bounded time and memory."""

import codecs

import orjson
from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from zhtag.errors import InputError
from zhtag.service.engine.budget import Claim
from zhtag.service.engine.refusals import Refusal, over_limit
from zhtag.service.http.hang_ups import hung_up
from zhtag.service.settings import Settings

_VALUES_IN_AN_ENTRY = 4  # Itself, its text, pos and label.
_OTHER_VALUES = 20_000  # Room for every other field, and a few milliseconds' work.


async def read_body(request: Request, limit: int, claim: Claim) -> bytearray:
    body = bytearray()
    declared = int(dict(request.scope["headers"]).get(b"content-length", 0))
    if declared <= limit:
        claim.check(declared)  # Only bytes that have come are claimed, or headers alone could spend it all.
    while max(declared, len(body)) <= limit:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise hung_up()
        body += message.get("body", b"")
        if len(body) <= limit:
            claim.grow_to(len(body))
            if not message.get("more_body"):
                return body
    raise over_limit("too many bytes in the body", limit, "--max-body-bytes")


def holds_more_values(body: bytes | bytearray, limit: int) -> bool:
    """Whether JSON has more than `limit` commas and opening brackets outside its strings."""
    if len(body) <= limit:
        return False
    if b'\\"' in body:
        body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    most_quotes = 4 * (limit + 1)  # A value and its key have two each.
    pieces = body.split(b'"', most_quotes + 1)
    return len(pieces) > most_quotes + 1 or sum(map(b"".join(pieces[::2]).count, b",[{")) > limit


def _load(body: bytearray, settings: Settings) -> object:
    # Parsing builds an object for each value, on the event loop, and a body has room for millions.
    limit = settings.max_texts + _VALUES_IN_AN_ENTRY * settings.max_dictionary_entries + _OTHER_VALUES
    if holds_more_values(body, limit):
        texts, entries = settings.max_texts, settings.max_dictionary_entries
        options = f"set by --max-texts {texts} and --max-dictionary-entries {entries}"
        raise over_limit("too many JSON values in the body", limit, options)
    try:
        return orjson.loads(body[3:] if body.startswith(codecs.BOM_UTF8) else body)
    except orjson.JSONDecodeError as error:
        cause = f"not valid JSON: {error}"
    try:
        body.decode()
    except UnicodeDecodeError as error:
        cause = f"not UTF-8, from byte {error.start}"
    raise Refusal("invalid_json", f"the body is {cause}")


def parse_body(body: bytearray, model: type[BaseModel], settings: Settings) -> BaseModel:
    fields = _load(body, settings)
    # Counted before validation, which builds an object for each.
    entries = fields.get("dictionary") if isinstance(fields, dict) else None
    if isinstance(entries, list) and len(entries) > (limit := settings.max_dictionary_entries):
        raise over_limit(f"{len(entries):,} dictionary entries", limit, "--max-dictionary-entries")
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"])) or "the body"
        raise InputError(f"{place}: {first['msg'].removeprefix('Value error, ')}") from None
