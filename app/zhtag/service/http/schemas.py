"""The shapes of the replies that are not a task's results, for OpenAPI."""

from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from zhtag.model.manifest import HeadKind, Precision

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
    terms: str = Field(description="The model's terms of use.")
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
