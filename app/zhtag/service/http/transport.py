"""What every tagging route does around its endpoint: key, body, deadline, hang-up and refusals."""

import hmac
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, get_type_hints

import orjson
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from zhtag.errors import InputError, ZhtagError
from zhtag.service.engine.core import Service
from zhtag.service.engine.refusals import Refusal, over_limit
from zhtag.service.http.refusals import refuse
from zhtag.service.http.watch import Watch, hung_up
from zhtag.service.settings import Settings


def check_key(request: Request, settings: Settings) -> None:
    if settings.api_key is None:
        return
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(
        token.encode("latin-1"), settings.api_key.encode()
    ):
        raise Refusal("unauthorized", "send the service's --api-key as `Authorization: Bearer KEY`")


async def _read_body(request: Request, limit: int) -> bytearray:
    body = bytearray()
    declared = int(dict(request.scope["headers"]).get(b"content-length", 0))
    while max(declared, len(body)) <= limit:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise hung_up()
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= limit:
            return body
    raise over_limit("too many bytes in the body", limit, "--max-body-bytes")


def _parse(body: bytearray, model: type[BaseModel], settings: Settings) -> BaseModel:
    try:
        fields = orjson.loads(body.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        raise Refusal("invalid_json", f"the body is not UTF-8, from byte {error.start}") from None
    except orjson.JSONDecodeError as error:
        raise Refusal("invalid_json", f"the body is not valid JSON: {error}") from None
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


class TaggingRoute(APIRoute):
    """FastAPI documents the endpoint's `body`; reading and validating it is done here.

    FastAPI's own validation echoes the input in its errors, and fails on a lone surrogate while doing so.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint)["body"]

        async def handle(request: Request) -> Response:
            service: Service = request.app.state.service
            settings = service.settings
            service.count_in_flight(1)
            try:
                check_key(request, settings)
                service.check_admitting()
                with Watch(request.receive, settings.deadline) as watch:
                    body = _parse(await _read_body(request, settings.max_body_bytes), model, settings)
                    watch.may_listen()
                    response: Response = await self.endpoint(body)
                    return response
            except ZhtagError as error:
                return refuse(error)
            finally:
                service.count_in_flight(-1)

        return handle


class Shortcut:
    """Middleware that hands a tagging request straight to its route's handler.

    FastAPI's routing, exit stacks and exception layers have nothing to do for it, and cost more than
    decoding a sentence.
    """

    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute]) -> None:
        self._app = app
        self._handlers = {
            each.path: each.get_route_handler() for each in routes if isinstance(each, TaggingRoute)
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST" and (handle := self._handlers.get(scope["path"])):
            response = await handle(Request(scope, receive))
            return await response(scope, receive, send)
        await self._app(scope, receive, send)
