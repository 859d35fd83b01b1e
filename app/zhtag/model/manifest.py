"""What a model folder says about itself."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal

import msgspec

FORMAT_VERSION = 4  # docs/model-folder.md says what each added.
HEAD_NAME = r"^[a-z][a-z0-9_]*$"

Architecture = Literal["transformer", "lexicon"]
HeadKind = Literal["words", "entities", "classes"]
Precision = Literal["int8", "fp32", "fp16"]


def _check_score(score: float | None) -> None:
    if score is not None and not 0 <= score <= 1:
        raise ValueError("least_score is from 0 to 1")


@dataclass(frozen=True, kw_only=True)
class Head:
    """`words` heads tag in BMES, `entities` heads in BIO, and `classes` heads give each word one label."""

    kind: HeadKind
    labels: tuple[str, ...]
    transitions: tuple[tuple[float, ...], ...] | None = None  # A CRF's: [label before, label after]
    least_score: float | None = None  # In place of the model's.

    def __post_init__(self) -> None:
        if not self.labels:
            raise ValueError("a head has at least one label")
        if self.kind == "words" and sorted(self.labels) != sorted("BMES"):
            raise ValueError("a words head has the labels B, M, E and S")
        if self.kind == "entities":
            paired = [f"{prefix}-{name}" for name in self.types for prefix in "BI"]
            if not paired or self.labels[0] != "O" or sorted(self.labels[1:]) != sorted(paired):
                raise ValueError("an entities head has O first, then B- and I- of each type")
        if self.transitions is not None:
            size = len(self.labels)
            if [len(row) for row in self.transitions] != [size] * size:
                raise ValueError("transitions have a row and a column for each label")
            if not all(math.isfinite(score) for row in self.transitions for score in row):
                raise ValueError("transitions are finite")
        _check_score(self.least_score)

    @property
    def types(self) -> list[str]:
        """The labels that results carry."""
        if self.kind == "entities":
            return [label[2:] for label in self.labels if label.startswith("B-")]
        return list(self.labels)


@dataclass(frozen=True, kw_only=True)
class Mix:
    """A joined head's logits are a weighted mean of the two networks', divided by a temperature."""

    lexicon_share: float
    temperature: float = 1  # It makes scores mean what they say.

    def __post_init__(self) -> None:
        if not 0 <= self.lexicon_share <= 1:
            raise ValueError("lexicon_share is from 0 to 1")
        if not 0 < self.temperature < math.inf:
            raise ValueError("temperature is above 0")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    architecture: Architecture = "transformer"
    name: str
    terms: str = ""  # Of use, as /info and the start-up log give them.
    window: int
    heads: dict[str, Head]
    syllables: tuple[str, ...] = ()  # Of a model that reads pinyin.
    # An entity that scores less is too likely to be wrong. Redaction and the index still take it.
    least_score: float = 0
    # The heads that a transformer answers together with a lexicon network.
    joined: dict[str, Mix] = field(default_factory=dict)
    files: dict[str, str]  # The SHA-256 of each.

    def __post_init__(self) -> None:
        if self.window < 8:
            raise ValueError("window is at least 8")
        if not self.heads or not all(re.fullmatch(HEAD_NAME, name) for name in self.heads):
            raise ValueError("heads has at least one, each named in lower-case letters, digits and _")
        if self.joined and (self.architecture != "transformer" or self.joined.keys() - self.heads.keys()):
            raise ValueError("joined names heads of a transformer")
        _check_score(self.least_score)

    def heads_of(self, kind: HeadKind) -> list[str]:
        return [name for name, head in self.heads.items() if head.kind == kind]

    def least_score_of(self, head: str) -> float:
        own = self.heads[head].least_score
        return self.least_score if own is None else own

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"
