"""The task `ner`, and the options that every task with entities has."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules import RECOGNISERS
from zhtag.tasks.entities.decoding import head_entities
from zhtag.tasks.entities.overlaps import settle, to_units
from zhtag.tasks.options import Names, Option, as_names, listed
from zhtag.tasks.reading import Reading, dictionary_heads
from zhtag.tasks.results import Entity, Recognition
from zhtag.tasks.slices import entities_by_text, length
from zhtag.tasks.spans import Span
from zhtag.tasks.task import DictionaryTask, R


def schemas(model: Model) -> dict[str, list[str]]:
    """Each schema's labels. A head takes the place of a recogniser of its name."""
    heads = {name: model.manifest.heads[name].types for name in model.entity_heads}
    return heads | {name: list(each.labels) for name, each in RECOGNISERS.items() if name not in heads}


@dataclass(frozen=True, kw_only=True)
class EntityTask(DictionaryTask[R]):
    schema: Annotated[
        Names, Option("`ner`, `ner_fine`, `values`, `pii` or another entities head; one or several.")
    ] = ("ner",)
    min_score: Annotated[float, Option("Drops entities that score less.", least=0, most=1)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle("schema", as_names("schema", self.schema))

    def heads(self, model: Model) -> list[str]:
        for name in self.schema:
            if name not in model.entity_heads and name not in RECOGNISERS:
                raise InputError(
                    f"schema: the model has no entities head {name[:40]!r}; it has {listed(schemas(model))}"
                )
        return self.entity_heads(model) + dictionary_heads(self, model)

    def entity_heads(self, model: Model) -> list[str]:
        return [name for name in self.schema if name in model.entity_heads]

    def by_rules(self, reading: Reading) -> list[list[Span]]:
        """The dictionary's entities, then those of each recogniser."""
        found = [reading.labelled_entries()]
        for name, recogniser in RECOGNISERS.items():
            if name in self.schema and name not in reading.model.entity_heads:
                matches = recogniser.find(reading.document.spelt)
                spans = to_units(matches, reading.document, reading.edges, greedy=name == "pii")
                found.append([span for span in spans if span.score >= self.min_score])
        return found

    def by_heads(self, reading: Reading) -> list[list[Span]]:
        found = []
        for head in self.entity_heads(reading.model):
            least = max(reading.model.manifest.least_score_of(head), self.min_score)
            found.append([span for span in head_entities(reading, head) if span.score >= least])
        return found


@dataclass(frozen=True, kw_only=True)
class Ner(EntityTask[Recognition]):
    """Finds names, values or personal data. A model's score is its probability for the span and label."""

    name = "ner"
    result = Recognition
    may_skip_clauses = True
    example: ClassVar[dict[str, Any]] = {"text": "他在北京"}
    example_reply: ClassVar[dict[str, Any]] = {
        "entities": [{"text": "北京", "label": "LOC", "start": 2, "end": 4, "score": 0.98}]
    }

    tags: Annotated[bool, Option("Adds the BIO tag at each offset.")] = False

    def answer(self, model: Model, job: Job) -> list[Recognition]:
        reading = Reading(self, model, job)
        spans = settle(self.by_rules(reading) + self.by_heads(reading))
        results = list(map(Recognition, entities_by_text(job.document, spans, self.offsets)))
        if self.tags:
            for result, text in zip(results, job.document.texts, strict=True):
                result.tags = _bio_tags(result.entities, length(text, self.offsets))
        return results


def _bio_tags(entities: list[Entity], size: int) -> list[str]:
    tags = ["O"] * size
    for entity in entities:
        tags[entity.start : entity.end] = [f"I-{entity.label}"] * (entity.end - entity.start)
        tags[entity.start] = f"B-{entity.label}"
    return tags
