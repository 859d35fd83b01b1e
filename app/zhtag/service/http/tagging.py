"""POST /segment, /ner, /analyze and /redact."""

from typing import Any

import orjson
from fastapi import FastAPI
from starlette.responses import Response

from zhtag.model.query import POS, Query, Redacting
from zhtag.rules.dictionary import Entry
from zhtag.service.engine.core import Service
from zhtag.service.http.schemas import (
    AnalyzeRequest,
    EntityRequest,
    ErrorReply,
    NerRequest,
    RedactRequest,
    Results,
    SegmentRequest,
    TextRequest,
)
from zhtag.service.http.transport import TaggingRoute
from zhtag.tasks.results import AnalysisWithTerms, Recognition, Redaction, Result, Segmentation, json_fields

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
_SEGMENTATION = {
    "words": ["他", "在", "北京", "工作", "。"],
    "spans": [[0, 1], [1, 2], [2, 4], [4, 6], [6, 7]],
    "pos": ["r", "p", "ns", "v", "w"],
}
_RECOGNITION = {"entities": [{"text": "北京", "label": "LOC", "start": 2, "end": 4, "score": 0.9999}]}
_REDACTION = {
    "text": "我的电话是[PHONE]。",
    "entities": [{"text": "13800138000", "label": "PHONE", "start": 5, "end": 16, "score": 1.0}],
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


def json_reply(content: object) -> Response:
    return Response(orjson.dumps(content), media_type="application/json")


def _one(results: list[Result]) -> Response:
    return json_reply(json_fields(results[0]))


def _many(results: list[Result]) -> Response:
    return json_reply({"results": list(map(json_fields, results))})


def _entity_query(body: EntityRequest, **fields: Any) -> Query:
    schema = body.schema_ if isinstance(body.schema_, str) else tuple(dict.fromkeys(body.schema_))
    return Query(schema=schema, min_score=body.min_score, **fields)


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
        return await answer(body, Query(body.granularity, pos=body.pos, tags=body.tags, terms=body.terms))

    async def ner(body: NerRequest) -> Response:
        """Finds names, values or personal data. A model's score is its probability for the span and label."""
        return await answer(body, _entity_query(body, tags=body.tags))

    async def analyze(body: AnalyzeRequest) -> Response:
        """Words, parts of speech and entities from one pass. Every entity edge is a word edge."""
        pos = POS in service.tagger.manifest.heads
        return await answer(
            body, _entity_query(body, granularity=body.granularity, pos=pos, terms=body.terms)
        )

    async def redact(body: RedactRequest) -> Response:
        """Replaces personal data and names. The offsets of `entities` are into the input."""
        return await answer(body, _entity_query(body, redaction=Redacting(body.mode, body.labels)))

    add_tagging_route(app, "/segment", segment, Segmentation | Results[Segmentation], _SEGMENTATION)
    add_tagging_route(app, "/ner", ner, Recognition | Results[Recognition], _RECOGNITION)
    add_tagging_route(
        app, "/analyze", analyze, AnalysisWithTerms | Results[AnalysisWithTerms], _SEGMENTATION | _RECOGNITION
    )
    add_tagging_route(app, "/redact", redact, Redaction | Results[Redaction], _REDACTION)
