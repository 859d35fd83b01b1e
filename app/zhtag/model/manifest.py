"""What a model folder says about itself."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

FORMAT_VERSION = 3  # 2 added `transitions` and `syllables`; 3, `architecture` and `least_score`.
HEAD_NAME = r"^[a-z][a-z0-9_]*$"

Architecture = Literal["transformer", "lexicon"]
HeadKind = Literal["words", "entities", "classes"]
Precision = Literal["int8", "fp32", "fp16"]


class Head(BaseModel):
    """`words` heads tag in BMES, `entities` heads in BIO, and `classes` heads give each word one label."""

    model_config = ConfigDict(frozen=True)

    kind: HeadKind
    labels: Annotated[tuple[str, ...], Field(min_length=1)]
    transitions: tuple[tuple[FiniteFloat, ...], ...] | None = None  # A CRF's: [label before, label after]

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        if self.kind == "words" and sorted(self.labels) != sorted("BMES"):
            raise ValueError("a words head has the labels B, M, E and S")
        if self.kind == "entities":
            paired = [f"{prefix}-{name}" for name in self.types for prefix in "BI"]
            if not paired or self.labels[0] != "O" or sorted(self.labels[1:]) != sorted(paired):
                raise ValueError("an entities head has O first, then B- and I- of each type")
        size = len(self.labels)
        if self.transitions is not None and [len(row) for row in self.transitions] != [size] * size:
            raise ValueError("transitions have a row and a column for each label")
        return self

    @property
    def types(self) -> list[str]:
        """The labels that results carry."""
        if self.kind == "entities":
            return [label[2:] for label in self.labels if label.startswith("B-")]
        return list(self.labels)


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    architecture: Architecture = "transformer"
    name: str
    window: Annotated[int, Field(ge=8)]
    heads: Annotated[dict[Annotated[str, Field(pattern=HEAD_NAME)], Head], Field(min_length=1)]
    syllables: tuple[str, ...] = ()  # Of a model that reads pinyin.
    # An entity that scores less is too likely to be wrong. Redaction and the index still take it.
    least_score: float = Field(0, ge=0, le=1, exclude_if=lambda score: not score)
    files: dict[str, str]  # The SHA-256 of each.
