"""What a caller asks about some texts, checked against what the model has."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from zhtag.errors import InputError
from zhtag.model.manifest import HeadKind, Manifest
from zhtag.rules import RECOGNISERS
from zhtag.rules.dictionary import Dictionary
from zhtag.text.redaction import PERSON, Redactor

Offsets = Literal["codepoint", "utf16"]
DictionaryMode = Literal["force", "soft"]

POS = "pos"
SEARCH = "search"
INDEX = "index"
PII = "pii"
REDACTION_SCHEMA = (PII, "ner")
REDACTION_LABELS = frozenset({*RECOGNISERS[PII].labels, PERSON})

_SEARCH_HEADS = ("fine", "coarse")


def _heads_of_kind(manifest: Manifest, kind: HeadKind) -> list[str]:
    return [name for name, head in manifest.heads.items() if head.kind == kind]


def schemas(manifest: Manifest) -> dict[str, list[str]]:
    """Each schema's labels. A head takes the place of a recogniser of its name."""
    heads = {name: manifest.heads[name].types for name in _heads_of_kind(manifest, "entities")}
    return heads | {name: list(each.labels) for name, each in RECOGNISERS.items() if name not in heads}


def granularities(manifest: Manifest) -> list[str]:
    names = _heads_of_kind(manifest, "words")
    search = [SEARCH] if set(_SEARCH_HEADS) <= set(names) else []
    return list(dict.fromkeys([*names, *search, INDEX])) if names else []


def _names(field: str, given: str | Iterable[str]) -> tuple[str, ...]:
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"{field} is a name, or a list of one or more names")
    return tuple(dict.fromkeys(names))


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


class Redacting:
    """Which labels to replace, and how. Pseudonyms hold across all the queries that share this object.

    Two are equal only if their results cannot tell them apart, so pseudonyms are never shared by accident.
    """

    def __init__(self, mode: str | Redactor = "label", labels: str | Iterable[str] | None = None) -> None:
        self.redactor = mode if isinstance(mode, Redactor) else Redactor(mode)
        self.labels = REDACTION_LABELS if labels is None else frozenset(_names("labels", labels))
        self._key = self.redactor if self.redactor.mode == "pseudonym" else self.redactor.mode, self.labels

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Redacting) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


@dataclass(slots=True)
class Query:
    """A `granularity` asks for words and a `schema` for entities, which `redaction` replaces.

    Every field is hashable, so that the service can group equal queries.
    """

    granularity: str | None = None
    schema: str | tuple[str, ...] | None = None
    pos: bool = False
    tags: bool = False
    min_score: float = 0.0
    offsets: Offsets = "codepoint"
    dictionaries: tuple[Dictionary, ...] = ()
    dictionary_mode: DictionaryMode = "force"
    terms: bool = False
    redaction: Redacting | None = None

    @property
    def word_heads(self) -> list[str]:
        if self.granularity == SEARCH:
            return list(_SEARCH_HEADS)
        return [] if self.granularity is None else [self.granularity]

    @property
    def schemas(self) -> tuple[str, ...]:
        if isinstance(self.schema, str):
            return (self.schema,)
        return () if self.schema is None else _names("schema", self.schema)

    def indexes(self, manifest: Manifest) -> bool:
        return self.granularity == INDEX and INDEX not in _heads_of_kind(manifest, "words")

    def soft_head(self, manifest: Manifest) -> str | None:
        """The head whose word edges a soft dictionary respects."""
        if self.dictionary_mode == "force" or not self.dictionaries:
            return None
        if not _heads_of_kind(manifest, "words"):
            raise InputError("a soft dictionary needs a model with a words head")
        return finest_head(manifest)

    def heads(self, manifest: Manifest) -> list[str]:
        """The heads to run. Raises InputError if the query cannot be answered."""
        self._check_values(manifest)
        wanted = {*self._granularity_heads(manifest), *self._schema_heads(manifest), self.soft_head(manifest)}
        if self.granularity is not None and self.schema is not None:
            wanted.update(_heads_of_kind(manifest, "words"))
        if self.pos:
            if POS not in (classes := _heads_of_kind(manifest, "classes")):
                raise InputError(f"pos: the model has no classes head {POS!r}; it has {_listed(classes)}")
            wanted.add(POS)
        return list(filter(None, wanted))

    def _granularity_heads(self, manifest: Manifest) -> list[str]:
        names = _heads_of_kind(manifest, "words")
        if names and self.indexes(manifest):
            return [*names, *({"ner"} & set(_heads_of_kind(manifest, "entities")))]
        for name in self.word_heads:
            if name not in names:
                raise InputError(
                    f"granularity: the model has no words head {str(name)[:40]!r}; "
                    f"it has {_listed(granularities(manifest))}"
                )
        return self.word_heads

    def _schema_heads(self, manifest: Manifest) -> list[str]:
        names = _heads_of_kind(manifest, "entities")
        for name in self.schemas:
            if name not in names and name not in RECOGNISERS:
                raise InputError(
                    f"schema: the model has no entities head {name[:40]!r}; "
                    f"it has {_listed(schemas(manifest))}"
                )
        return [name for name in self.schemas if name in names]

    def _check_values(self, manifest: Manifest) -> None:
        if self.offsets not in ("codepoint", "utf16"):
            raise InputError(f"offsets is one of {', '.join(get_args(Offsets))}")
        if self.dictionary_mode not in ("force", "soft"):
            raise InputError(f"dictionary_mode is one of {', '.join(get_args(DictionaryMode))}")
        if not 0 <= self.min_score <= 1:
            raise InputError("min_score is from 0 to 1")
        if (self.tags or self.schema is not None) and (self.granularity == SEARCH or self.indexes(manifest)):
            raise InputError(
                f"granularity {self.granularity!r} gives overlapping words, which have no tags or entities"
            )
        if self.redaction:
            self._check_redaction(self.redaction.labels, manifest)

    def _check_redaction(self, labels: frozenset[str], manifest: Manifest) -> None:
        if self.schema is None or self.granularity is not None:
            raise InputError("redaction takes a schema and no granularity")
        self._schema_heads(manifest)
        if labels is REDACTION_LABELS:
            return
        # A misspelt label would leave in the text what the caller believes is gone.
        of_schema = schemas(manifest)
        known = dict.fromkeys(label for name in self.schemas for label in of_schema[name])
        if unknown := labels.difference(known, *(each.labels for each in self.dictionaries)):
            raise InputError(
                f"labels: {min(unknown)[:40]!r} is in neither the dictionary nor the schema, "
                f"which has {_listed(known)}"
            )


def finest_head(manifest: Manifest) -> str:
    """The head that says where words may end. It is the same on every route, so that they agree."""
    names = _heads_of_kind(manifest, "words")
    return "fine" if "fine" in names else names[0]
