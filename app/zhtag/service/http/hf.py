"""POST /hf: Hugging Face's token-classification protocol."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from zhtag.service.engine.core import Service
from zhtag.service.http.requests import Strict
from zhtag.service.http.tagging import add_tagging_route, json_reply
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.results import Recognition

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


@dataclass(frozen=True, kw_only=True)
class _TokenClassification(Ner):
    grouped: bool = True
    ignored: frozenset[str] = frozenset()

    def reply(self, results: list[Any], many: bool) -> object:
        lists = list(map(self._elements, results))
        return lists if many else lists[0]

    def _elements(self, result: Recognition) -> list[dict[str, object]]:
        elements: list[dict[str, object]] = []
        for entity in result.entities:
            if entity.label in self.ignored:
                continue
            if self.grouped:
                pieces = [("entity_group", entity.label, entity.text, entity.start)]
            else:
                pieces = [
                    ("entity", f"{'I' if index else 'B'}-{entity.label}", character, entity.start + index)
                    for index, character in enumerate(entity.text)
                ]
            elements += [
                {key: label, "score": entity.score, "word": word, "start": start, "end": start + len(word)}
                for key, label, word, start in pieces
                if label not in self.ignored
            ]
        return elements


def add_hf(app: FastAPI, service: Service) -> None:
    async def token_classification(body: HfRequest) -> Response:
        """Entities, for `huggingface_hub.InferenceClient(model="http://…/hf").token_classification`."""
        parameters = body.parameters or HfParameters()
        options = {
            "schema": parameters.schema_,
            "grouped": parameters.aggregation_strategy != "none",
            "ignored": frozenset(parameters.ignore_labels or ()),
        }
        many = not isinstance(body.inputs, str)
        texts = [body.inputs] if isinstance(body.inputs, str) else body.inputs
        return json_reply(await service.answer(texts, _TokenClassification, options, many))

    example = [{"entity_group": "LOC", "score": 0.98, "word": "北京", "start": 2, "end": 4}]
    add_tagging_route(app, "/hf", token_classification, list[HfEntity] | list[list[HfEntity]], example)
