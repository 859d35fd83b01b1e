"""Sending a large reply: compressed, and within the budget for as long as its client takes to read it."""

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zhtag.service.engine.budget import Budget, Claim
from zhtag.service.engine.refusals import Refusal
from zhtag.service.http.refusals import refuse

LARGE_BYTES = 4096


def compressed(app: ASGIApp) -> ASGIApp:
    # The quickest level already shrinks our JSON to about a third.
    return GZipMiddleware(app, minimum_size=LARGE_BYTES, compresslevel=1)


class LargeReply(Response):
    def __init__(self, reply: Response, budget: Budget) -> None:
        super().__init__(reply.body, reply.status_code, reply.headers)
        self._budget = budget

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_wait(message: Message) -> None:
            if message["type"] == "http.response.body":
                # uvicorn buffers a message whole, but takes the next only when the client has caught up.
                await send({**message, "more_body": True})
                message = {"type": "http.response.body"}
            await send(message)

        with Claim(self._budget) as claim:
            try:
                claim.grow_to(len(self.body))
            except Refusal as refusal:
                return await refuse(refusal)(scope, receive, send)
            await compressed(super().__call__)(scope, receive, send_and_wait)
