"""The shapes of requests and replies, for validation and OpenAPI."""

from functools import cache
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from zhtag.model.manifest import HeadKind, Precision
from zhtag.model.query import REDACTION_SCHEMA, DictionaryMode, Offsets
from zhtag.rules.dictionary import MAX_ENTRY_CHARACTERS
from zhtag.text.redaction import Mode

EXAMPLE = "他在北京工作。"
Label = Annotated[str, Field(min_length=1, max_length=40)]
EntryText = Annotated[str, Field(min_length=1, max_length=MAX_ENTRY_CHARACTERS)]


def _check_names(given: object) -> object:
    # pydantic would report on each half of the union, under a path that the request does not have.
    names = given if isinstance(given, list) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("must be a name, or a list of one or more names")
    return given


Names = Annotated[str | Annotated[list[str], Field(min_length=1)], BeforeValidator(_check_names)]
Terms = Annotated[bool, Field(description="Adds each word's lower-case, half-width, Simplified form.")]


@cache
def _field_names(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _stop_at_an_unknown_field(cls, fields: Any) -> Any:
        # pydantic would build an error for each, and a body can hold a million.
        if not isinstance(fields, dict):
            raise ValueError("must be a JSON object")
        known = _field_names(cls)
        for name in fields:
            if name not in known:
                raise ValueError(f"unknown field {name[:40]!r}; the fields are {', '.join(known)}")
        return fields


class DictionaryEntry(Strict):
    text: EntryText
    pos: Label | None = Field(None, description="The word's part of speech.")
    label: Label | None = Field(None, description="Makes the entry an entity with this label.")


AnyEntry = Annotated[
    DictionaryEntry,
    BeforeValidator(
        lambda entry: {"text": entry} if isinstance(entry, str) else entry,
        json_schema_input_type=EntryText | DictionaryEntry,
    ),
]


class TextRequest(Strict):
    text: str | None = Field(None, description="One text, for one result.")
    texts: Annotated[list[str], Field(fail_fast=True)] | None = Field(
        None, description="Many texts, for `results` in the same order."
    )
    offsets: Offsets = Field("codepoint", description="`utf16` counts as Java and JavaScript do.")
    dictionary: Annotated[list[AnyEntry], Field(fail_fast=True)] | None = Field(
        None, description="Words to keep whole, in this request alone."
    )
    dictionary_mode: DictionaryMode | None = Field(
        None, description="`soft` skips a match that would break the model's words. Default: the service's."
    )

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text` or `texts`")
        return self


def _examples(*examples: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(examples)})


class SegmentRequest(TextRequest):
    model_config = _examples({"text": EXAMPLE, "pos": True}, {"texts": [EXAMPLE, "下雨了"]})

    granularity: str = Field(
        "fine", description="`fine`, `coarse`, `search`, `index`, or another words head."
    )
    pos: bool = Field(False, description="Adds each word's part of speech.")
    tags: bool = Field(False, description="Adds the BMES tag at each offset; `O` outside words.")
    terms: Terms = False


class EntityRequest(TextRequest):
    schema_: Names = Field(
        "ner",
        alias="schema",
        description="`ner`, `ner_fine`, `values`, `pii`, another entities head, or a list.",
    )
    min_score: float = Field(0, ge=0, le=1, description="Drops entities that score less.")


class NerRequest(EntityRequest):
    model_config = _examples({"text": EXAMPLE}, {"texts": [EXAMPLE], "schema": "ner_fine", "min_score": 0.5})

    tags: bool = Field(False, description="Adds the BIO tag at each offset.")


class AnalyzeRequest(EntityRequest):
    model_config = _examples({"text": EXAMPLE})

    granularity: str = Field("fine", description="`fine`, `coarse`, or another words head.")
    terms: Terms = False


class RedactRequest(EntityRequest):
    model_config = _examples(
        {"text": "我的电话是13800138000。"}, {"texts": [EXAMPLE], "mode": "mask", "labels": ["LOC"]}
    )

    schema_: Names = Field(list(REDACTION_SCHEMA), alias="schema", description="Where to look, as on /ner.")
    mode: Mode = Field("label", description="`[PER]`, a `*` for each character, or `[PER_1]`.")
    labels: Names | None = Field(None, description="What to replace. Default: all of `pii`, and PER.")


R = TypeVar("R")


class Results(BaseModel, Generic[R]):
    results: list[R]


class ErrorDetail(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class HeadInfo(BaseModel):
    kind: HeadKind
    labels: list[str]


class Info(BaseModel):
    version: str
    model: str
    window: int
    heads: dict[str, HeadInfo]
    granularities: list[str]
    schemas: dict[str, list[str]]
    device: str
    device_ids: list[int] = Field(description="The GPUs that the workers run on, numbered among the visible.")
    provider: str
    precision: Precision
    workers: int
    dictionary_entries: int
    limits: dict[str, int | float]
