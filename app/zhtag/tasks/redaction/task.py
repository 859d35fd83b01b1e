"""The task `redact`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules import RECOGNISERS
from zhtag.rules.escapes import Unescaped
from zhtag.rules.match import PERSON, Match
from zhtag.rules.patterns import compiled
from zhtag.tasks.entities.task import EntityTask
from zhtag.tasks.options import Names, Option, as_names, listed
from zhtag.tasks.reading import Reading
from zhtag.tasks.redaction.finding import Texts, Wanted
from zhtag.tasks.redaction.guesses import guesses
from zhtag.tasks.redaction.labels import check_labels, default_labels, is_person
from zhtag.tasks.redaction.lists import check_size, listed_strings
from zhtag.tasks.redaction.memory import Memory
from zhtag.tasks.redaction.replacing import Mode, Redactor
from zhtag.tasks.redaction.stand_ins import checked_mapping
from zhtag.tasks.redaction.strings import Strings
from zhtag.tasks.redaction.writing import redactions
from zhtag.tasks.results import Redaction, json_fields
from zhtag.tasks.task import DictionaryTask, Entries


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
    labels: Annotated[Names | None, Option("What to replace. Default: all of `pii`, and people.")] = None
    hide: Annotated[
        Entries, Option("Strings that are always replaced, as PER unless they have a label.", as_flag=False)
    ] = field(default=None, repr=False)
    keep: Annotated[Entries, Option("Strings that are never replaced.", as_flag=False)] = None
    mapping: Annotated[
        Mapping[str, str] | None,
        Option("An earlier reply's, to go on with its stand-ins.", json=dict[str, Any] | None, as_flag=False),
    ] = field(default=None, repr=False)
    patterns: Annotated[
        Names | None, Option("Your own kinds, each as `LABEL=REGEX`.", in_requests=False, as_flag=False)
    ] = None
    # For a table: so many texts in a row are one row's cells. By default, all of a call's texts are.
    row_size: int | None = None
    fields: tuple[str, ...] = ()  # The heading of each of a row's cells. Under 姓名, a cell is a name.

    _hide: Strings = field(init=False, repr=False, compare=False)
    _keep: Strings = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.labels is not None:
            self.settle("labels", as_names("labels", self.labels))
        self.settle("patterns", as_names("patterns", self.patterns) if self.patterns else ())
        for pattern in self.patterns or ():
            compiled(pattern)
        self.settle("_hide", listed_strings("hide", () if self.hide is None else self.hide))
        self.settle("_keep", listed_strings("keep", () if self.keep is None else self.keep))
        if self.mapping is not None:
            if self.mode != "pseudonym":
                raise InputError("mapping needs the mode pseudonym, or goes to Redactor(mode, mapping)")
            self.settle("mapping", checked_mapping(self.mapping))
            check_size("mapping", self.mapping.values())

    def readable(self, texts: Sequence[str]) -> Sequence[str]:
        return [_unescaped(text) if isinstance(text, str) else text for text in texts]

    def heads(self, model: Model) -> list[str]:
        heads = super().heads(model)
        if self.labels:
            of_dictionaries = [label for each in self.dictionaries for label in each.labels]
            others = {*self._pattern_labels, *self._hide.labels, *of_dictionaries}
            check_labels(self.labels, model, self.schema, others)
        elif not (self._labels(model) or self._hide):
            choices = listed(label for name in self.schema for label in RECOGNISERS[name].labels)
            raise InputError(f"nothing would be replaced; add pii to the schema, or give labels of {choices}")
        return heads

    @property
    def _pattern_labels(self) -> list[str]:
        return [compiled(pattern).label for pattern in self.patterns or ()]

    def _labels(self, model: Model) -> Sequence[str]:
        return self.labels or [*default_labels(model, self.schema), *self._pattern_labels]

    def answer(self, model: Model, job: Job) -> list[Redaction]:
        texts = Texts(job.document, self._hide, self._keep)
        wanted = Wanted(self._labels(model), self.min_score)
        found = wanted.of([*self._from_patterns(texts), *self._from_rules(model, texts)])
        found += texts.plausible(wanted.of(self._from_heads(model, job, texts)))
        entries = Reading(self, model, job).labelled_entries() if self.dictionaries else []
        in_dictionaries = wanted.of(texts.from_units(entries))

        redactor = self.mode if isinstance(self.mode, Redactor) else Redactor(self.mode, self.mapping)
        rows = self._rows(len(job.document.texts))
        memories = [(row, Memory() if self._texts_stand_alone else redactor.memory) for row in rows]
        with redactor.lock:
            # What is remembered goes whatever its label, unless the caller has chosen labels.
            spans = texts.to_replace(found, in_dictionaries, memories, Wanted(self.labels, self.min_score))
            if redactor.mode == "pseudonym":
                spans = texts.with_titles(spans)
            results = redactions(redactor, texts, spans, rows, self.offsets)
        if self.mode == "pseudonym":
            mapping = redactor.mapping
            for result in results:
                result.mapping = mapping
        return results

    @property
    def _texts_stand_alone(self) -> bool:
        return self.mode in ("label", "mask")

    def _rows(self, count: int) -> list[range]:
        size = self.row_size or (1 if self._texts_stand_alone else max(count, 1))
        return [range(first, min(first + size, count)) for first in range(0, count, size)]

    def _from_rules(self, model: Model, texts: Texts) -> list[Match]:
        rules = [name for name in self.schema if name not in model.entity_heads]
        found = list(texts.by_rules(rules, self.fields))
        person = self._person_label(model)
        return [match._replace(label=person) if match.label == PERSON else match for match in found]

    def _from_heads(self, model: Model, job: Job, texts: Texts) -> list[Match]:
        reading = Reading(DictionaryTask(), model, job)  # A dictionary's words could keep a head from a name.
        spans = [span for head in self.entity_heads(model) for span in guesses(reading, head)]
        return texts.from_units(spans)

    def _person_label(self, model: Model) -> str:
        """For the rules' people. With `ner_fine`, it is that head's `name`."""
        labels = self.labels or default_labels(model, self.entity_heads(model))
        return next(filter(is_person, labels), PERSON)

    def _from_patterns(self, texts: Texts) -> list[Match]:
        patterns = map(compiled, self.patterns or ())
        return texts.plain.locate([match for each in patterns for match in each.find(texts.document.text)])

    def reply(self, results: list[Any], many: bool) -> object:
        if not many or self.mode != "pseudonym":
            return super().reply(results, many)
        bare = [json_fields(Redaction(result.text, result.entities)) for result in results]
        return {"results": bare, "mapping": results[0].mapping if results else self.mapping or {}}


def _unescaped(text: str) -> str:
    unescaped = Unescaped.of(text)
    return text if unescaped is None else unescaped
