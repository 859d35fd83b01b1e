"""A route for each task: POST /segment, /ner and the others."""

from typing import Any

from fastapi import FastAPI
from starlette.responses import Response

from zhtag.rules.dictionary import Entry
from zhtag.service.engine.core import Service
from zhtag.service.http.requests import DictionaryEntry, TextRequest, request_model
from zhtag.service.http.schemas import ErrorReply, Results
from zhtag.service.http.transport import TaggingRoute
from zhtag.tagger import TASKS
from zhtag.tasks.task import Task

_REFUSALS = {
    400: "Not UTF-8 or not JSON",
    401: "Wrong or missing API key",
    413: "Over a limit",
    422: "A wrong or unknown field, or an unknown granularity, schema or mode",
    429: "The queue is full; see Retry-After",
    431: "Headers over their limit",
    500: "The model failed",
    503: "Shutting down, or slow clients hold all the buffers; see Retry-After",
    504: "Past the deadline",
}


def add_tagging_route(app: FastAPI, path: str, endpoint: Any, reply: Any, example: object) -> None:
    responses: dict[int | str, dict[str, Any]] = {
        200: {"content": {"application/json": {"example": example}}}
    }
    responses.update(
        {status: {"model": ErrorReply, "description": text} for status, text in _REFUSALS.items()}
    )
    app.router.add_api_route(
        path,
        endpoint,
        methods=["POST"],
        tags=["tagging"],
        response_model=reply,
        responses=responses,
        route_class_override=TaggingRoute,
        openapi_extra={"security": [{}, {"HTTPBearer": []}]},
    )


def json_reply(content: bytes) -> Response:
    return Response(content, media_type="application/json")


def _plain(value: object) -> object:
    """A request's value as the task takes it."""
    if isinstance(value, list) and value and isinstance(value[0], DictionaryEntry):
        return [Entry(entry.text, entry.pos, entry.label) for entry in value]
    return value


def _options(body: TextRequest) -> dict[str, Any]:
    given = {name: getattr(body, name) for name in body.model_fields_set if name.endswith("_")}
    return {name.removesuffix("_"): _plain(value) for name, value in given.items() if value is not None}


def _add_task(app: FastAPI, service: Service, kind: type[Task[Any]]) -> None:
    async def endpoint(body: TextRequest) -> Response:
        many = body.text is None
        texts = (body.texts or []) if body.text is None else [body.text]
        return json_reply(await service.answer(texts, kind, _options(body), many))

    # FastAPI documents a route from these.
    endpoint.__name__, endpoint.__doc__ = kind.name, kind.__doc__
    endpoint.__annotations__["body"] = request_model(kind)
    results: Any = Results
    add_tagging_route(app, f"/{kind.name}", endpoint, kind.result | results[kind.result], kind.example_reply)


def add_tagging(app: FastAPI, service: Service) -> None:
    for kind in TASKS:
        _add_task(app, service, kind)
