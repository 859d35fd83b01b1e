"""The library's front door, and the code that the service runs."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self, TypedDict, Unpack, overload

from zhtag.errors import InputError, ModelError
from zhtag.model import forking
from zhtag.model.assembly import assemble
from zhtag.model.batches import Job, WindowQueue, run_batch
from zhtag.model.decoder import Decoder
from zhtag.model.folder import ModelFolder, bundled_path, default_path, open_folder
from zhtag.model.manifest import Precision
from zhtag.model.query import (
    POS,
    REDACTION_SCHEMA,
    DictionaryMode,
    Offsets,
    Query,
    Redacting,
    granularities,
    schemas,
)
from zhtag.model.session import Session
from zhtag.rules.dictionary import Dictionary, Rule
from zhtag.tasks.results import Analysis, Recognition, Redaction, Result, Segmentation
from zhtag.text.document import encode
from zhtag.text.pinyin import syllable_numbers
from zhtag.text.redaction import Mode, Redactor
from zhtag.text.windows import windows


class CommonOptions(TypedDict, total=False):
    offsets: Offsets
    dictionary: Dictionary | Iterable[str | Rule] | None
    dictionary_mode: DictionaryMode


class SegmentOptions(CommonOptions, total=False):
    granularity: str
    pos: bool
    tags: bool
    terms: bool


class NerOptions(CommonOptions, total=False):
    schema: str | Sequence[str]
    min_score: float
    tags: bool


class AnalyzeOptions(CommonOptions, total=False):
    granularity: str
    schema: str | Sequence[str]
    min_score: float
    terms: bool


class RedactOptions(CommonOptions, total=False):
    mode: Mode | Redactor
    schema: str | Sequence[str]
    labels: Iterable[str]
    min_score: float


def _with_options(query: Query, options: CommonOptions, known: type) -> Query:
    for name, value in options.items():
        if name not in known.__annotations__:
            raise TypeError(f"unexpected option {name!r}; known are {', '.join(known.__annotations__)}")
        if value is not None and hasattr(query, name):
            setattr(query, name, value)
    if (entries := options.get("dictionary")) is not None:
        query.dictionaries = (entries if isinstance(entries, Dictionary) else Dictionary(entries),)
    if not isinstance(query.schema, str | None):
        query.schema = query.schemas
    return query


class Tagger:
    """Tags one text, or many in batches. Threads may share it, and it survives pickling and forking."""

    def __init__(self, folder: ModelFolder, session: Session) -> None:
        self.folder = folder
        self.manifest = folder.manifest
        self.session = session
        self._syllables = syllable_numbers(folder.manifest.syllables)
        if self._syllables:
            if not find_spec("pypinyin"):
                raise ModelError(f"the model {folder.path} reads pinyin, which needs zhtag's `pinyin` extra")
            encode(
                ["乐"], folder.character_ids, self._syllables
            )  # Loads its tables before the first request.
        self._decoder = Decoder(folder.manifest, folder.lexicon)
        if folder.manifest.architecture == "transformer":
            forking.watch(session)

    @classmethod
    def load(
        cls,
        model: str | Path | None = None,
        device: str = "auto",
        *,
        precision: Precision | None = None,
        threads: int | None = None,
    ) -> Self:
        """`model` is a folder or a model's name: `fast`, the default, `news` or `base`.

        `device` is `auto`, `cpu`, `cuda` or `cuda:N`.
        """
        folder = open_folder(model or default_path())
        return cls(folder, Session(folder, device, precision, threads))

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle says how to load the model again. A bundled one goes by name, for other machines."""
        path, session = self.folder.path.resolve(), self.session
        model = next((name for name in ("fast", "news") if bundled_path(name).resolve() == path), str(path))
        checksums = tuple(sorted(self.manifest.files.items()))
        return _load_again, (
            type(self),
            model,
            checksums,
            session.device_name,
            session.precision,
            session.threads,
        )

    @property
    def schemas(self) -> dict[str, list[str]]:
        """Each name that `schema` takes, with its labels."""
        return schemas(self.manifest)

    @property
    def granularities(self) -> list[str]:
        """Each name that `granularity` takes."""
        return granularities(self.manifest)

    @overload
    def segment(self, text: str, **options: Unpack[SegmentOptions]) -> Segmentation: ...  # type: ignore[overload-overlap]
    @overload
    def segment(self, text: Iterable[str], **options: Unpack[SegmentOptions]) -> list[Segmentation]: ...
    def segment(self, text: str | Iterable[str], **options: Unpack[SegmentOptions]) -> object:
        """Words. The options are the fields of `POST /segment`."""
        return self._one_or_many(text, _with_options(Query("fine"), options, SegmentOptions))

    @overload
    def ner(self, text: str, **options: Unpack[NerOptions]) -> Recognition: ...  # type: ignore[overload-overlap]
    @overload
    def ner(self, text: Iterable[str], **options: Unpack[NerOptions]) -> list[Recognition]: ...
    def ner(self, text: str | Iterable[str], **options: Unpack[NerOptions]) -> object:
        """Entities. The options are the fields of `POST /ner`."""
        return self._one_or_many(text, _with_options(Query(schema="ner"), options, NerOptions))

    @overload
    def analyze(self, text: str, **options: Unpack[AnalyzeOptions]) -> Analysis: ...  # type: ignore[overload-overlap]
    @overload
    def analyze(self, text: Iterable[str], **options: Unpack[AnalyzeOptions]) -> list[Analysis]: ...
    def analyze(self, text: str | Iterable[str], **options: Unpack[AnalyzeOptions]) -> object:
        """Words, parts of speech and entities from one pass. The options are those of `POST /analyze`."""
        query = Query("fine", "ner", POS in self.manifest.heads)
        return self._one_or_many(text, _with_options(query, options, AnalyzeOptions))

    @overload
    def redact(self, text: str, **options: Unpack[RedactOptions]) -> Redaction: ...  # type: ignore[overload-overlap]
    @overload
    def redact(self, text: Iterable[str], **options: Unpack[RedactOptions]) -> list[Redaction]: ...
    def redact(self, text: str | Iterable[str], **options: Unpack[RedactOptions]) -> object:
        """The text with personal data replaced. The options are the fields of `POST /redact`.

        Pseudonyms hold within one call, or across all calls that give the same `Redactor` as `mode`.
        """
        query = _with_options(Query(schema=REDACTION_SCHEMA), options, RedactOptions)
        query.redaction = Redacting(options.get("mode") or "label", options.get("labels"))
        return self._one_or_many(text, query)

    def _one_or_many(self, text: str | Iterable[str], query: Query) -> object:
        if isinstance(text, str):
            return self.run([text], query)[0]
        if not isinstance(text, Iterable) or isinstance(text, bytes):
            raise InputError(f"text is a string or an iterable of strings, not {type(text).__name__}")
        return self.run(list(text), query)

    def run(self, texts: Sequence[str], query: Query) -> list[Result]:
        return self.finish(self.infer(texts, query), query)

    def infer(self, texts: Sequence[str], query: Query) -> Job:
        """A job with its logits, which `finish` can decode any number of times."""
        job = self.prepare(texts, query)
        if forking.is_inherited(self.session):
            self._reopen()
        queue = WindowQueue()
        queue.add(job)
        while queue:
            run_batch(self.session, queue.take(self.session.batch_tokens))
        return job

    def _reopen(self) -> None:
        old = self.session
        self.session = Session(self.folder, old.device_name, old.precision, old.threads)
        forking.watch(self.session)

    def prepare(self, texts: Sequence[str], query: Query) -> Job:
        """All that comes before the model. A bad text or query fails here, before it can share a batch."""
        heads = query.heads(self.manifest)
        document = encode(texts, self.folder.character_ids, self._syllables)
        return Job(document, windows(document, self.manifest.window) if heads else [], heads)

    def finish(self, job: Job, query: Query) -> list[Result]:
        """All that comes after the model."""
        return assemble(job.document, *self._decoder.decode(job, query), query)


@lru_cache(maxsize=2)  # A process pool unpickles its function for every task.
def _load_again(
    kind: type[Tagger],
    model: str,
    checksums: tuple[tuple[str, str], ...],
    device: str,
    precision: Precision,
    threads: int,
) -> Tagger:
    tagger = kind.load(model, device, precision=precision, threads=threads)
    if tagger.manifest.files != dict(checksums):
        raise ModelError(f"the model {model} has changed since its tagger was pickled")
    return tagger
