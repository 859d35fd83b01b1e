"""What every tagging route does around its endpoint: key, body, deadline, hang-up and refusals."""

import asyncio
import hmac
import logging
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, get_type_hints

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from zhtag.errors import ModelError, ZhtagError
from zhtag.service.engine.budget import Claim
from zhtag.service.engine.core import Service
from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.bodies import parse_body, read_body
from zhtag.service.http.hang_ups import HangUps
from zhtag.service.http.refusals import refuse
from zhtag.service.http.replies import LARGE_BYTES, LargeReply
from zhtag.service.settings import Settings

log = logging.getLogger("zhtag")


def check_key(request: Request, settings: Settings) -> None:
    if settings.api_key is None:
        return
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(
        token.encode("latin-1"), settings.api_key.encode()
    ):
        raise Refusal("unauthorized", "send the service's --api-key as `Authorization: Bearer KEY`")


def too_late(deadline: float) -> Refusal:
    return Refusal("deadline_exceeded", f"no answer within {deadline:g} seconds (--deadline)")


class TaggingRoute(APIRoute):
    """FastAPI documents the endpoint's `body`; reading and validating it is done here.

    FastAPI's own validation echoes the input in its errors, and fails on a lone surrogate while doing so.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint)["body"]
        hang_ups = HangUps()

        async def handle(request: Request) -> Response:
            service: Service = request.app.state.service
            settings = service.settings
            service.count_in_flight(1)
            try:
                check_key(request, settings)
                service.check_admitting()
                with Claim(service.budget) as claim:
                    async with asyncio.timeout(settings.deadline) as timeout:
                        sent = await read_body(request, settings.max_body_bytes, claim)
                        body = parse_body(sent, model, settings)
                        with hang_ups.listener(request.receive, timeout):
                            reply: Response = await self.endpoint(body)
                return reply if len(reply.body) < LARGE_BYTES else LargeReply(reply, service.budget)
            except TimeoutError:
                return refuse(too_late(settings.deadline))
            except Exception as error:
                if isinstance(error, ModelError):
                    log.error("the request failed: %s", error)
                elif not isinstance(error, ZhtagError):
                    log.exception("the request failed")
                return refuse(error)
            finally:
                service.count_in_flight(-1)

        return handle


class Shortcut:
    """Middleware that hands a tagging request straight to its route's handler.

    FastAPI's routing, exit stacks and exception layers have nothing to do for it, and would add about a
    tenth to the cost of a sentence under load.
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
