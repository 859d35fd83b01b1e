"""What a caller asks about some texts, checked against what the model has."""

from dataclasses import dataclass
from typing import Literal, get_args

from zhtag.errors import InputError
from zhtag.model.manifest import HeadKind, Manifest
from zhtag.text.dictionary import Dictionary

Offsets = Literal["codepoint", "utf16"]
DictionaryMode = Literal["force", "soft"]

POS = "pos"
SEARCH = "search"


@dataclass(slots=True)
class Query:
    """A `granularity` asks for words and a `schema` for entities."""

    granularity: str | None = None
    schema: str | None = None
    pos: bool = False
    tags: bool = False
    min_score: float = 0.0
    offsets: Offsets = "codepoint"
    dictionaries: tuple[Dictionary, ...] = ()
    dictionary_mode: DictionaryMode = "force"

    @property
    def word_heads(self) -> list[str]:
        if self.granularity == SEARCH:
            return ["fine", "coarse"]
        return [] if self.granularity is None else [self.granularity]

    def soft_head(self, manifest: Manifest) -> str | None:
        """The head whose word edges a soft dictionary respects."""
        if self.dictionary_mode == "force" or not self.dictionaries:
            return None
        # The same head on every route, so that an entry matches in the same places.
        names = [name for name, head in manifest.heads.items() if head.kind == "words"]
        if not names:
            raise InputError("a soft dictionary needs a model with a words head")
        return "fine" if "fine" in names else names[0]

    def heads(self, manifest: Manifest) -> list[str]:
        """The heads to run. Raises InputError if the query cannot be answered."""
        self._check_values()
        wanted: list[tuple[str, str, HeadKind]] = [("granularity", name, "words") for name in self.word_heads]
        if self.schema is not None:
            wanted.append(("schema", self.schema, "entities"))
        if self.pos:
            wanted.append(("pos", POS, "classes"))
        for field, name, kind in wanted:
            if name not in manifest.heads or manifest.heads[name].kind != kind:
                others = ", ".join(name for name, head in manifest.heads.items() if head.kind == kind)
                raise InputError(
                    f"{field}: the model has no {kind} head {name[:40]!r}; it has {others or 'none'}"
                )
        return list(filter(None, {name for _, name, _ in wanted} | {self.soft_head(manifest)}))

    def _check_values(self) -> None:
        if self.offsets not in ("codepoint", "utf16"):
            raise InputError(f"offsets is one of {', '.join(get_args(Offsets))}")
        if self.dictionary_mode not in ("force", "soft"):
            raise InputError(f"dictionary_mode is one of {', '.join(get_args(DictionaryMode))}")
        if not 0 <= self.min_score <= 1:
            raise InputError("min_score is from 0 to 1")
        if self.granularity == SEARCH and (self.tags or self.schema is not None):
            raise InputError("granularity 'search' gives overlapping words, which have no tags or entities")
