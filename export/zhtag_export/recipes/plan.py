"""What a run should do: read from a recipe, or made from the command line.

An unfinished adapter stores a digest of its options in their order here, so add new ones at the end.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from zhtag.errors import InputError
from zhtag.model.manifest import HEAD_NAME
from zhtag.text.lexicon import KINDS
from zhtag_export.recipes.edges import EdgeSettings

HeadStyle = Literal["softmax", "crf", "bilstm-crf"]
Masking = Literal["char", "wwm", "mac"]
ListFormat = Literal["lines", "json-names", "json-values", "json-counts", "names", "stocks", "brands"]
Share = Annotated[float, Field(ge=0, le=1)]


def _beside_recipes(file: Path) -> Path:
    """zhtag:/frames.txt is a file that comes with the bundled recipes."""
    return Path(__file__).parent.joinpath(*file.parts[1:]) if file.parts[:1] == ("zhtag:",) else file


File = Annotated[Path, AfterValidator(_beside_recipes)]


class _Fields(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Source(_Fields):
    file: File
    tasks: list[Annotated[str, Field(pattern=HEAD_NAME)]] = []  # None for unlabelled text.
    share: float | None = Field(None, gt=0)  # Of the samples. By default, in proportion to size.
    optional: bool = False
    corrections: dict[str, str] = {}  # The right part of speech for each mistyped one.
    relabel: dict[str, dict[str, str]] = {}  # [task][the file's type] is the task's name for that type.
    unmarked: dict[str, list[str]] = {}  # [task] are the types that the file's plain text may hide.
    richest: float = Field(1, gt=0, le=1)  # The share of sentences to keep, those with most rare names.
    # [task][the file's type] are the types that such an entity may be. It may also be no entity.
    ambiguous: dict[str, dict[str, list[str]]] = {}
    punctuated: Share = 0  # For transcripts: the share of sentences that also come joined, with marks.

    @property
    def partly_labelled(self) -> list[str]:
        """The tasks for which the file leaves some labels open."""
        return [task for task in self.tasks if task in self.unmarked or task in self.ambiguous]

    @model_validator(mode="after")
    def _about_its_tasks(self) -> Self:
        if others := sorted({*self.relabel, *self.unmarked, *self.ambiguous} - {*self.tasks}):
            raise ValueError(
                f"relabel, unmarked or ambiguous names {others[0]}, which is not among the file's tasks"
            )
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
    # For a lexicon network: [head] is the say that its own first answers have, beside the teacher's.
    own_shares: dict[str, Share] = {}


class WordList(_Fields):
    file: File
    kind: str  # Lists of one kind share their features.
    format: ListFormat = "lines"
    optional: bool = False  # It may be missing.
    shortest: int = Field(2, ge=2)  # Only words of this many characters or more.
    skip: int = Field(0, ge=0)  # Lines of a header.
    least: int = Field(0, ge=0)  # Only words of this count or more.
    below: int | None = Field(None, gt=0)
    pos: list[str] = []  # Only words of these parts of speech.
    names: list[str] = []  # The entity types that its words are swapped in for.


class LexiconSettings(_Fields):
    """Trains the lexicon network from nothing, instead of fine-tuning the base."""

    lists: list[WordList] = []
    width: int = Field(192, ge=8, multiple_of=2)
    character_width: int = Field(128, ge=1)
    pair_width: int = Field(32, ge=1)
    pairs: int = Field(250_000, ge=1)
    # Two special tokens lie between packed texts, so a longer reach would cross into the next.
    dilations: list[Literal[1, 2]] = [1, 2]
    recurrent: bool = True
    feature_dropout: float = Field(0.15, ge=0, lt=1)
    least_score: Share = 0  # Of an entity that is reported.

    @model_validator(mode="after")
    def _has_few_kinds(self) -> Self:
        if len({each.kind for each in self.lists}) > KINDS:
            raise ValueError(f"the lists may be of at most {KINDS} kinds")
        return self


class AdapterSettings(_Fields):
    """Trains a LoRA adapter and the heads, and saves only those."""

    rank: int = Field(16, ge=1)
    alpha: float = Field(32, gt=0)


class RunOptions(_Fields):
    """What is None is chosen from the model and the data."""

    base: str | None = None
    encoding: str = "utf-8"
    epochs: float | None = Field(None, gt=0)
    steps: int | None = Field(None, gt=0)
    minutes: float | None = Field(None, gt=0)
    batch_tokens: int | None = Field(None, gt=0)
    learning_rate: float | None = Field(None, gt=0)
    seed: int = Field(0, ge=0, lt=2**32)


class Plan(RunOptions):
    steps: int | None = Field(None, ge=0)  # With 0, only the edge networks are trained.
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
    base_layers: int | None = Field(None, ge=1)
    head_learning_rate: float | None = Field(None, gt=0)
    swapped_names: float = Field(0, ge=0, lt=1)
    names: Path | None = None
    calibrate: bool = False
    row_tokens: int | None = Field(None, gt=0)
    swapped_copies: int = Field(3, ge=1)  # Of each sentence with names.
    listed_names: Share = 0.25  # Of the names put in, where a list has some of that type.
    auxiliary: list[str] = []  # Heads that only help the encoder to learn, and are not exported.
    adapter: AdapterSettings | None = None
    lexicon: LexiconSettings | None = None
    terms: str = ""  # Of use. The model also keeps its base's.
    edges: EdgeSettings | None = None  # Ends the run by training edge networks.
    name_lists: list[WordList] = []  # More names to swap in, for a run that builds no lexicon.
    # Public corpora and zhtag's own files, to which `format` and `encoding` do not apply.
    known_files: frozenset[Path] = Field(frozenset(), exclude=True)

    def format_of(self, file: Path) -> str | None:
        return None if file in self.known_files else self.format

    def encoding_of(self, file: Path) -> str:
        return "utf-8" if file in self.known_files else self.encoding


class Pretraining(RunOptions):
    texts: list[Path]
    masking: Masking
    next_sentence: bool = False
    dictionary: list[Path] = []
    vectors: Path | None = None
    base_layers: int | None = Field(None, ge=1)


E = TypeVar("E", bound=RunOptions)


def checked(kind: type[E], fields: dict[str, Any]) -> E:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{place} = {first['input']!r:.60}: {first['msg']}") from None
