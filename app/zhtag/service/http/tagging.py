"""POST /segment, /ner and /analyze."""

from typing import Any

import orjson
from fastapi import FastAPI
from starlette.responses import Response

from zhtag.model.query import POS, Query
from zhtag.model.results import Analysis, Recognition, Result, Segmentation, json_fields
from zhtag.service.engine.core import Service
from zhtag.service.http.schemas import (
    AnalyzeRequest,
    ErrorReply,
    NerRequest,
    Results,
    SegmentRequest,
    TextRequest,
)
from zhtag.service.http.transport import TaggingRoute
from zhtag.text.dictionary import Entry

_REFUSALS = {
    400: "Not UTF-8 or not JSON",
    401: "Wrong or missing API key",
    413: "Over a limit",
    422: "A wrong or unknown field, or a head that the model lacks",
    429: "The queue is full; see Retry-After",
    500: "The model failed",
    503: "Shutting down",
    504: "Past the deadline",
}
_SEGMENTATION = {
    "words": ["他", "在", "北京", "工作", "。"],
    "spans": [[0, 1], [1, 2], [2, 4], [4, 6], [6, 7]],
    "pos": ["r", "p", "ns", "v", "w"],
}
_RECOGNITION = {"entities": [{"text": "北京", "label": "LOC", "start": 2, "end": 4, "score": 0.9999}]}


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


def json_reply(content: object) -> Response:
    return Response(orjson.dumps(content), media_type="application/json")


def _one(results: list[Result]) -> Response:
    return json_reply(json_fields(results[0]))


def _many(results: list[Result]) -> Response:
    return json_reply({"results": list(map(json_fields, results))})


def add_tagging(app: FastAPI, service: Service) -> None:
    async def answer(body: TextRequest, query: Query) -> Response:
        query.offsets = body.offsets
        query.dictionary_mode = body.dictionary_mode or service.settings.dictionary_mode
        entries = [Entry(entry.text, entry.pos, entry.label) for entry in body.dictionary or ()]
        if body.text is not None:
            return await service.answer([body.text], query, entries, _one)
        return await service.answer(body.texts or [], query, entries, _many)

    async def segment(body: SegmentRequest) -> Response:
        """Cuts text into words. Each word is the slice of the input at its span."""
        return await answer(body, Query(granularity=body.granularity, pos=body.pos, tags=body.tags))

    async def ner(body: NerRequest) -> Response:
        """Finds named entities. A score is the probability of that exact span and label."""
        return await answer(body, Query(schema=body.schema_, min_score=body.min_score, tags=body.tags))

    async def analyze(body: AnalyzeRequest) -> Response:
        """Words, parts of speech and entities from one pass. Every entity edge is a word edge."""
        pos = POS in service.tagger.manifest.heads
        return await answer(body, Query(body.granularity, body.schema_, pos, min_score=body.min_score))

    add_tagging_route(app, "/segment", segment, Segmentation | Results[Segmentation], _SEGMENTATION)
    add_tagging_route(app, "/ner", ner, Recognition | Results[Recognition], _RECOGNITION)
    add_tagging_route(app, "/analyze", analyze, Analysis | Results[Analysis], _SEGMENTATION | _RECOGNITION)
