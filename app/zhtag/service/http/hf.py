"""POST /hf: Hugging Face's token-classification protocol."""

from typing import Annotated, Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from zhtag.service.engine.core import Service
from zhtag.service.http.requests import Strict
from zhtag.service.http.tagging import add_tagging_route, json_reply
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.results import Recognition
from zhtag.tasks.task import Task

Strings = Annotated[list[str], Field(fail_fast=True)]


class HfParameters(Strict):
    aggregation_strategy: Literal["none", "simple", "first", "average", "max"] | None = Field(
        None, description="`none` gives each character of an entity; all others give whole entities."
    )
    ignore_labels: Strings | None = None
    stride: int | None = Field(None, description="Has no effect: long text is always read whole.")
    schema_: str = Field("ner", alias="schema", description="The entities head, `values` or `pii`.")


class HfRequest(Strict):
    model_config = ConfigDict(json_schema_extra={"examples": [{"inputs": Ner.example["text"]}]})

    inputs: str | Strings
    parameters: HfParameters | None = None
    options: dict[str, Any] | None = Field(None, description="Has no effect.")


class HfEntity(BaseModel):
    entity_group: str | None = None
    entity: str | None = None
    score: float
    word: str
    start: int
    end: int


def _elements(result: Recognition, grouped: bool, ignored: set[str]) -> list[dict[str, object]]:
    elements: list[dict[str, object]] = []
    for entity in result.entities:
        if entity.label in ignored:
            continue
        if grouped:
            pieces = [("entity_group", entity.label, entity.text, entity.start)]
        else:
            pieces = [
                ("entity", f"{'I' if index else 'B'}-{entity.label}", character, entity.start + index)
                for index, character in enumerate(entity.text)
            ]
        elements += [
            {key: label, "score": entity.score, "word": word, "start": start, "end": start + len(word)}
            for key, label, word, start in pieces
            if label not in ignored
        ]
    return elements


def add_hf(app: FastAPI, service: Service) -> None:
    async def token_classification(body: HfRequest) -> Response:
        """Entities, for `huggingface_hub.InferenceClient(model="http://…/hf").token_classification`."""
        parameters = body.parameters or HfParameters()
        grouped, ignored = parameters.aggregation_strategy != "none", set(parameters.ignore_labels or ())

        def render(_: Task[Recognition], results: list[Recognition]) -> Response:
            lists = [_elements(result, grouped, ignored) for result in results]
            return json_reply(lists[0] if isinstance(body.inputs, str) else lists)

        texts = [body.inputs] if isinstance(body.inputs, str) else body.inputs
        return await service.answer(texts, Ner, {"schema": parameters.schema_}, render)

    example = [{"entity_group": "LOC", "score": 0.9999, "word": "北京", "start": 2, "end": 4}]
    add_tagging_route(app, "/hf", token_classification, list[HfEntity] | list[list[HfEntity]], example)
