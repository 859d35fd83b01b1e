"""Reading and checking all of a plan's files, before any training starts."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.model.manifest import Head, HeadKind
from zhtag.tasks.search import SEARCH
from zhtag_export.corpora.overlap import split_sentences
from zhtag_export.corpora.reader import TASK_KINDS, check_labelled, check_types, file_lines, read_corpus
from zhtag_export.corpora.sentence import Sentence, Span, relabelled
from zhtag_export.recipes.plan import Plan, Source

_LONG = 300  # Longer texts are cut into sentences, so that one document can still give a dev split.


@dataclass(frozen=True)
class Corpus:
    source: Source
    sentences: list[Sentence]

    def labelled(self, task: str) -> list[Sentence]:
        return [relabelled(sentence, self.source.relabel.get(task)) for sentence in self.sentences]


@dataclass(frozen=True)
class Data:
    corpora: list[Corpus]
    heads: dict[str, Head]  # Those that the corpora label.
    dev: dict[str, list[Sentence]] = field(default_factory=dict)

    def batch_tokens(self, largest: int) -> int:
        """Small files get small batches, and so enough steps."""
        characters = sum(len(sentence.text) for corpus in self.corpora for sentence in corpus.sentences)
        return min(max(characters // 400, 256), largest)


def _corrected(sentence: Sentence, corrections: dict[str, str]) -> Sentence:
    if not corrections or not sentence.classes:
        return sentence
    classes = [Span(start, end, corrections.get(label, label)) for start, end, label in sentence.classes]
    return replace(sentence, classes=classes)


def _labelled_sentences(source: Source, plan: Plan) -> list[Sentence]:
    sentences = read_corpus(source.file, plan.format_of(source.file), plan.encoding_of(source.file))
    for types in (*map(list, source.relabel.values()), *map(list, source.ambiguous.values())):
        check_types(sentences, types, source.file)
    return [_corrected(sentence, source.corrections) for sentence in sentences]


def _plain_sentences(source: Source, plan: Plan) -> list[Sentence]:
    lines = file_lines(source.file, plan.encoding_of(source.file))
    sentences = [Sentence(line, number) for number, line in enumerate(lines, 1) if line.strip()]
    if not sentences:
        raise FileError(f"{source.file} holds no text")
    return sentences


def _read(source: Source, plan: Plan) -> Corpus:
    whole = _labelled_sentences(source, plan) if source.tasks else _plain_sentences(source, plan)
    # Test sentences are removed one by one, not with their paragraphs.
    limit = 0 if plan.exclude else _LONG
    sentences: list[Sentence] = []
    for each in whole:
        sentences += split_sentences(each) if len(each.text) > limit else [each]
    return Corpus(source, sentences)


def _kind(task: str, corpus: Corpus) -> HeadKind:
    if task == SEARCH:
        raise InputError(f"{SEARCH} is a granularity made of fine and coarse, and cannot be a task")
    # word/pos files label both; a name of the user's own on one means its words, unless it relabels types.
    sentence = corpus.sentences[0]
    named = task in corpus.source.relabel or (sentence.entities is not None and not sentence.classes)
    return TASK_KINDS.get(task, "entities" if named else "words")


def _head(task: str, corpora: list[Corpus]) -> Head:
    kind = _kind(task, corpora[0])
    for corpus in corpora:
        check_labelled(corpus.sentences, kind, task, corpus.source.file)
    if kind == "words":
        return Head(kind=kind, labels=tuple("BMES"))
    sentences = (sentence for corpus in corpora for sentence in corpus.labelled(task))
    types = sorted({span.label for sentence in sentences for span in sentence.spans(kind) or ()})
    if not types:
        raise FileError(f"{corpora[0].source.file} holds no entity for the task {task}")
    labels = types if kind == "classes" else ["O", *(f"{prefix}-{name}" for name in types for prefix in "BI")]
    return Head(kind=kind, labels=tuple(labels))


def read_data(plan: Plan) -> Data:
    corpora = [_read(source, plan) for source in plan.sources]
    tasks = dict.fromkeys(task for source in plan.sources for task in source.tasks)
    heads = {task: _head(task, [each for each in corpora if task in each.source.tasks]) for task in tasks}
    dev: dict[str, list[Sentence]] = {}
    for source in plan.dev:
        corpus = _read(source, plan)
        for task in source.tasks:
            sentences = corpus.labelled(task)
            _check_dev(sentences, task, heads, source.file)
            dev.setdefault(task, []).extend(sentences)
    return Data(corpora, heads, dev)


def _check_dev(sentences: list[Sentence], task: str, heads: dict[str, Head], path: Path) -> None:
    if task not in heads:
        raise InputError(f"--dev {task} has no --task {task} to go with it")
    head = heads[task]
    check_labelled(sentences, head.kind, task, path)
    known = {"", *head.types}
    for sentence in sentences:
        for span in sentence.spans(head.kind) or ():
            if span.label not in known:
                raise FileError(
                    f"{path}:{sentence.line}: the label {span.label!r} is in no training file of {task}"
                )
