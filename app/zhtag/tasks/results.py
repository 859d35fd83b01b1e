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

    @property
    def value(self) -> str | None:
        """Not a field, so that only a `ValuedEntity` has the key in `asdict` and in JSON."""
        return None


@dataclass
class ValuedEntity(Entity):
    """An entity whose text fixes a `value`: ISO 8601, a decimal, or a decimal and its currency or unit."""

    value: str = ""


@dataclass
class Segmentation:
    """The words of one text, each the slice of the input at its span."""

    words: list[str]
    spans: list[tuple[int, int]]
    pos: list[str] | None = None
    tags: list[str] | None = None
    terms: list[str] | None = None


@dataclass
class Recognition:
    """The entities of one text."""

    entities: list[Entity | ValuedEntity]
    tags: list[str] | None = None


@dataclass
class Analysis:
    """The words and entities of one text. Every entity edge is a word edge."""

    words: list[str]
    spans: list[tuple[int, int]]
    pos: list[str] | None
    entities: list[Entity | ValuedEntity]

    @property
    def terms(self) -> list[str] | None:
        """Not a field, so that `asdict` equals the JSON with and without terms."""
        return None


@dataclass
class AnalysisWithTerms(Analysis):
    """An analysis with each word's lower-case, half-width, Simplified form."""

    terms: list[str] | None = None


@dataclass
class Redaction:
    """One text with its `entities` replaced. Their offsets are into the input."""

    text: str
    entities: list[Entity | ValuedEntity]
    mapping: dict[str, str] | None = None  # In the mode `pseudonym`, what each stand-in replaced.


Result = Segmentation | Recognition | Analysis | Redaction


def json_fields(result: Result) -> dict[str, object]:
    return {name: value for name, value in vars(result).items() if value is not None}
