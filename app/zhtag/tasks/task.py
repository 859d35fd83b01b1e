"""What every task is: a frozen record of its options, and its steps before and after the network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

import orjson

from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.rules.dictionary import Dictionary, Rule
from zhtag.tasks.options import Option, check_option, declared_options
from zhtag.tasks.results import json_fields

Offsets = Literal["codepoint", "utf16"]
DictionaryMode = Literal["auto", "force", "soft"]
Entries = Dictionary | Iterable[str | Rule] | None

R = TypeVar("R", covariant=True)


@dataclass(frozen=True, kw_only=True)
class Task(Generic[R]):
    """A subclass's docstring describes its route and its method."""

    name: ClassVar[str]  # Of its route, its method and its command.
    result: ClassVar[Any]  # The type of one text's result, for OpenAPI.
    example: ClassVar[dict[str, Any]]  # A request.
    example_reply: ClassVar[dict[str, Any]]
    # Each result depends on its own text alone, so the service may join requests that ask the same.
    texts_are_independent: ClassVar[bool] = True
    # It may miss a rare name to save time. Redaction and the index may not.
    may_skip_clauses: ClassVar[bool] = False

    offsets: Annotated[Offsets, Option("`utf16` counts as Java and JavaScript do.")] = "codepoint"

    def __post_init__(self) -> None:
        for name, declared in declared_options(type(self)).items():
            if (value := getattr(self, name)) is not declared.default:
                check_option(name, value, declared)

    def settle(self, name: str, value: object) -> None:
        """For `__post_init__`: puts an option in the one, hashable form that the steps expect."""
        object.__setattr__(self, name, value)

    def answer_directly(self, model: Model, texts: Sequence[str]) -> list[R] | None:
        """The same results as the steps below would give, if there is a quicker way to them."""
        return None

    def readable(self, texts: Sequence[str]) -> Sequence[str]:
        """The texts as the model should read them."""
        return texts

    def heads(self, model: Model) -> list[str]:
        """The heads whose answers it needs. Raises InputError if this model cannot do what is asked."""
        return []

    def answer(self, model: Model, job: Job) -> list[R]:
        """A result for each text of the job, whose heads have run."""
        raise NotImplementedError

    def reply(self, results: list[Any], many: bool) -> object:
        """The JSON that answers a request for `text`, or for `many` texts."""
        return {"results": list(map(json_fields, results))} if many else json_fields(results[0])

    def json(self, model: Model, job: Job, many: bool) -> bytes:
        return orjson.dumps(self.reply(self.answer(model, job), many))


@dataclass(frozen=True, kw_only=True)
class DictionaryTask(Task[R]):
    dictionary: Annotated[Entries, Option("Words to keep whole, in this call alone.", as_flag=False)] = None
    dictionary_mode: Annotated[
        DictionaryMode | None,
        Option(
            "Which matches count. `auto`, the default, passes over one with both ends inside sure words; "
            "`soft`, one with either end there; `force`, none."
        ),
    ] = None
    served_dictionary: Dictionary | None = None  # The service's files, which a request's entries beat.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dictionary is not None and not isinstance(self.dictionary, Dictionary):
            self.settle("dictionary", Dictionary(self.dictionary))

    @property
    def dictionaries(self) -> list[Dictionary]:
        return [each for each in (self.dictionary, self.served_dictionary) if isinstance(each, Dictionary)]
