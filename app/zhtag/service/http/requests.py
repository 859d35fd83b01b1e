"""The shape of a task's request, made from its options, for validation and OpenAPI."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator

from zhtag.rules.dictionary import MAX_ENTRY_CHARACTERS
from zhtag.tasks.options import Declared, Names, declared_options
from zhtag.tasks.task import Entries, Task

Label = Annotated[str, Field(min_length=1, max_length=40)]
EntryText = Annotated[str, Field(min_length=1, max_length=MAX_ENTRY_CHARACTERS)]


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


class TextRequest(Strict):
    text: str | None = Field(None, description="One text, for one result.")
    texts: Annotated[list[str], Field(fail_fast=True)] | None = Field(
        None, description="Many texts, for `results` in the same order."
    )

    @model_validator(mode="after")
    def _one_or_many(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either `text` or `texts`")
        return self


def _check_names(given: object) -> object:
    # pydantic would report on each half of the union, under a path that the request does not have.
    names = given if isinstance(given, list) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("must be a name, or a list of one or more names")
    return given


_JsonNames = Annotated[str | Annotated[list[str], Field(min_length=1)], BeforeValidator(_check_names)]
_JsonEntry = Annotated[
    DictionaryEntry,
    BeforeValidator(
        lambda entry: {"text": entry} if isinstance(entry, str) else entry,
        json_schema_input_type=EntryText | DictionaryEntry,
    ),
]
# For each type of option that JSON lacks, what a request holds in its place.
_JSON_TYPES: dict[object, Any] = {
    Names: _JsonNames,
    Names | None: _JsonNames | None,
    Entries: Annotated[list[_JsonEntry], Field(fail_fast=True)] | None,
}


def _json_type(declared: Declared) -> Any:
    if declared.option.json is not None:
        return declared.option.json
    if declared.choices:
        choices: Any = Literal[declared.choices]
        return choices | None if declared.default is None else choices
    return _JSON_TYPES.get(declared.type, declared.type)


def request_model(task: type[Task[Any]]) -> type[TextRequest]:
    fields: dict[str, Any] = {}
    for name, declared in declared_options(task).items():
        option = declared.option
        if option.in_requests:
            field = Field(
                declared.default, alias=name, description=option.help, ge=option.least, le=option.most
            )
            # With a mark, since pydantic has a `schema` of its own.
            fields[f"{name}_"] = (_json_type(declared), field)
    model = create_model(f"{task.name.title()}Request", __base__=TextRequest, **fields)
    model.model_config["json_schema_extra"] = {"examples": [task.example]}
    return model
