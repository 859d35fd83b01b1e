"""What a run should do: read from a recipe, or made from the command line."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from zhtag.errors import InputError
from zhtag.model.manifest import HEAD_NAME

RECIPES = Path(__file__).parents[1] / "recipes"
BUNDLED = Path("bundled")  # As a recipe's student.

HeadStyle = Literal["softmax", "crf", "bilstm-crf"]
Masking = Literal["char", "wwm", "mac"]
Share = Annotated[float, Field(ge=0, le=1)]


def _later(default: Any, **limits: Any) -> Any:
    """An option that is left out of a dump while unused, so that runs begun without it still resume."""
    return Field(default, exclude_if=lambda value: value == default, **limits)


class _Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Source(_Fields):
    file: Path
    tasks: list[Annotated[str, Field(pattern=HEAD_NAME)]] = []  # None for unlabelled text.
    share: float | None = Field(None, gt=0)  # Of the samples. By default, in proportion to size.
    optional: bool = False
    corrections: dict[str, str] = _later({})  # The right part of speech for each mistyped one.
    relabel: dict[str, dict[str, str]] = _later({})  # For a task, its name for each type that it learns.
    unmarked: dict[str, list[str]] = _later({})  # For a task, the types that the file's plain text may hide.
    richest: float = _later(1, gt=0, le=1)  # The share of sentences to keep, those with most rare names.

    @model_validator(mode="after")
    def _about_its_tasks(self) -> Self:
        if others := sorted({*self.relabel, *self.unmarked} - {*self.tasks}):
            raise ValueError(f"relabel or unmarked names {others[0]}, which is not among the file's tasks")
        return self


class Augmentation(_Fields):
    """The chance of each change that makes a sentence more like what users send."""

    lone_clause: Share = 0.12
    several_sentences: Share = 0.15
    spaces_for_punctuation: Share = 0.08
    spaces_between_words: Share = 0.04
    no_final_stop: Share = 0.3
    unknown_characters: Share = 0.05
    traditional_zhe: Share = 0.1


class Distillation(_Fields):
    teacher: Path | None = None
    teacher_recipe: str | None = None  # Run first when no teacher is given.
    student: Path | None = None  # A model to continue, instead of a new one.
    layers: int = Field(6, ge=1)
    width: int = Field(384, ge=8)
    temperature: float = Field(2, gt=0)
    swapped_share: Share = 0
    words: Path | None = None  # A dictionary with parts of speech to swap in.
    label_cache: Path | None = None
    label_tokens: int | None = _later(None, gt=0)  # Labelled before training, which then repeats them.
    gold: float = _later(0, ge=0)  # The weight of the files' own labels, beside the teacher's.
    gold_tokens: int | None = _later(None, gt=0)  # In each step, from the files, without asking the teacher.
    retain: dict[str, Share] = _later({})  # For a head, the first student's share of the target.

    @model_validator(mode="after")
    def _has_what_it_weighs(self) -> Self:
        if self.gold_tokens and not self.gold:
            raise ValueError("gold_tokens needs gold, the weight of their labels")
        if self.retain and self.student is None:
            raise ValueError("retain needs a student to continue")
        return self


class Effort(_Fields):
    """What is None is chosen from the model and the data."""

    base: str | None = None
    encoding: str = "utf-8"
    epochs: float | None = Field(None, gt=0)
    steps: int | None = Field(None, gt=0)
    minutes: float | None = Field(None, gt=0)
    batch_tokens: int | None = Field(None, gt=0)
    learning_rate: float | None = Field(None, gt=0)
    seed: int = Field(0, ge=0, lt=2**32)


class Plan(Effort):
    sources: list[Source] = Field(min_length=1)
    dev: list[Source] = []
    exclude: list[Path] = []
    format: str | None = None
    distill: Distillation | None = None
    head: HeadStyle = "softmax"
    embeddings: list[Literal["glyph", "pinyin"]] = []
    font: list[Path] = []
    freeze: int | None = Field(None, ge=0)
    dropout: Share | None = None
    dev_size: int = Field(500, ge=0)
    evaluations: int = Field(4, ge=1)
    weights: dict[str, float] = {}
    augment: Augmentation = Augmentation()
    base_layers: int | None = _later(None, ge=1)
    feed_forward: int | None = _later(None, ge=1)
    head_learning_rate: float | None = _later(None, gt=0)
    swapped_names: float = _later(0, ge=0, lt=1)
    names: Path | None = _later(None)
    calibrate: bool = _later(False)
    row_tokens: int | None = _later(None, gt=0)

    @model_validator(mode="after")
    def _cuts_only_a_base(self) -> Self:
        if self.base_layers and self.distill:
            raise ValueError("base_layers is not for distilling")
        return self


class Pretraining(Effort):
    texts: list[Path]
    masking: Masking
    next_sentence: bool = False
    dictionary: list[Path] = []
    vectors: Path | None = None


E = TypeVar("E", bound=Effort)


def checked(kind: type[E], fields: dict[str, Any]) -> E:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{'.'.join(map(str, first['loc']))} = {first['input']!r:.60}: {first['msg']}"
        ) from None


def recipe_path(name: str) -> Path:
    """A bundled recipe by name, or a TOML file."""
    return Path(name) if name.endswith(".toml") else RECIPES / f"{name}.toml"


def recipe_fields(name: str) -> dict[str, Any]:
    path = recipe_path(name)
    if not path.is_file():
        names = ", ".join(sorted(each.stem for each in RECIPES.glob("*.toml")))
        raise InputError(f"no recipe {name}; give {names}, or a .toml file")
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
