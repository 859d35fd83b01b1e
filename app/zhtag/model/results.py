"""What the tagger returns. The service's JSON has the same fields, less those that are None."""

from dataclasses import dataclass


@dataclass
class Entity:
    """`text` is the slice `start:end` of the input; `score` is the probability of that span and label."""

    text: str
    label: str
    start: int
    end: int
    score: float


@dataclass
class Segmentation:
    """The words of one text, each the slice of the input at its span."""

    words: list[str]
    spans: list[tuple[int, int]]
    pos: list[str] | None = None
    tags: list[str] | None = None


@dataclass
class Recognition:
    """The entities of one text."""

    entities: list[Entity]
    tags: list[str] | None = None


@dataclass
class Analysis:
    """The words and entities of one text. Every entity edge is a word edge."""

    words: list[str]
    spans: list[tuple[int, int]]
    pos: list[str] | None
    entities: list[Entity]


Result = Segmentation | Recognition | Analysis


def json_fields(result: Result) -> dict[str, object]:
    return {name: value for name, value in vars(result).items() if value is not None}
