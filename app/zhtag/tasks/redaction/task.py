"""The task `redact`."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules import RECOGNISERS
from zhtag.tasks.entities.decoding import head_entities
from zhtag.tasks.entities.task import EntityTask, schemas
from zhtag.tasks.options import Names, Option, as_names, listed
from zhtag.tasks.reading import Reading
from zhtag.tasks.redaction.mentions import spans_to_redact
from zhtag.tasks.redaction.replacing import PERSON, Mode, Redactor
from zhtag.tasks.results import Redaction
from zhtag.tasks.slices import entities_by_text


@dataclass(frozen=True, kw_only=True)
class Redact(EntityTask[Redaction]):
    """Replaces personal data and names. The offsets of `entities` are into the input."""

    name = "redact"
    result = Redaction
    example: ClassVar[dict[str, Any]] = {"text": "电话是13800138000。"}
    example_reply: ClassVar[dict[str, Any]] = {
        "text": "电话是[PHONE]。",
        "entities": [{"text": "13800138000", "label": "PHONE", "start": 3, "end": 14, "score": 1.0}],
    }
    texts_are_independent = False

    schema: Annotated[Names, Option("Where to look, as for `ner`.")] = ("pii", "ner")
    mode: Annotated[Mode | Redactor, Option("`[PER]`, a `*` for each character, or `[PER_1]`.")] = "label"
    labels: Annotated[Names | None, Option("What to replace. Default: all of `pii`, and PER.")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.mode, Redactor):
            self.settle("mode", Redactor(self.mode))
        if self.labels is not None:
            self.settle("labels", as_names("labels", self.labels))

    def heads(self, model: Model) -> list[str]:
        heads = super().heads(model)
        # A misspelt label would leave in the text what the caller believes is gone.
        known = dict.fromkeys(label for name in self.schema for label in schemas(model)[name])
        if unknown := set(self.labels or ()).difference(known, *(each.labels for each in self.dictionaries)):
            raise InputError(
                f"labels: {min(unknown)[:40]!r} is in neither the dictionary nor the schema, "
                f"which has {listed(known)}"
            )
        return heads

    def answer(self, model: Model, job: Job) -> list[Redaction]:
        assert isinstance(self.mode, Redactor)
        reading, document = Reading(self, model, job), job.document
        entries, *ranked = self.by_rules(reading)
        for head in self.entity_heads(model):
            ranked.append([span for span in head_entities(reading, head) if span.score >= self.min_score])
        labels = self.labels or (*RECOGNISERS["pii"].labels, PERSON)
        spans = spans_to_redact(document, entries, ranked, labels)
        texts = map(self.mode.replace, document.texts, entities_by_text(document, spans, "codepoint"))
        return list(map(Redaction, texts, entities_by_text(document, spans, self.offsets)))
