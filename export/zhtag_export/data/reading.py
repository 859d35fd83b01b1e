"""Reading and checking all of a plan's files, before any training starts."""

import logging
import random
from dataclasses import dataclass, field
from pathlib import Path

from zhtag.errors import FileError, InputError
from zhtag.model.manifest import Head, HeadKind
from zhtag.model.query import SEARCH
from zhtag.text.arrays import Ids
from zhtag_export.corpora.overlap import HeldOut, split_sentences
from zhtag_export.corpora.reader import TASK_KINDS, check_labelled, check_types, file_lines, read_corpus
from zhtag_export.corpora.sentence import Sentence, Span, relabelled
from zhtag_export.recipes.plan import Plan, Source

_LONG = 300  # Longer texts are cut into sentences, so that one document can still give a dev split.

log = logging.getLogger("zhtag")


@dataclass
class Corpus:
    source: Source
    sentences: list[Sentence]

    def labelled(self, task: str) -> list[Sentence]:
        return [relabelled(sentence, self.source.relabel.get(task)) for sentence in self.sentences]


@dataclass
class Data:
    corpora: list[Corpus]
    heads: dict[str, Head]  # Those that the corpora label.
    dev: dict[str, list[Sentence]] = field(default_factory=dict)


def _read(source: Source, plan: Plan) -> Corpus:
    if source.tasks:
        sentences = read_corpus(source.file, plan.format, plan.encoding)
        for labels in (*source.relabel.values(), *source.ambiguous.values()):
            check_types(sentences, labels, source.file)
        for sentence in sentences if source.corrections else ():
            sentence.classes = sentence.classes and [
                Span(start, end, source.corrections.get(label, label))
                for start, end, label in sentence.classes
            ]
    else:
        lines = file_lines(source.file, plan.encoding)
        sentences = [Sentence(line, number) for number, line in enumerate(lines, 1) if line.strip()]
        if not sentences:
            raise FileError(f"{source.file} holds no text")
    # Test sentences are removed one by one, not with their paragraphs.
    limit = 0 if plan.exclude else _LONG
    parts = (split_sentences(each) if len(each.text) > limit else [each] for each in sentences)
    return Corpus(source, [sentence for each in parts for sentence in each])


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
    data = Data(
        corpora,
        {task: _head(task, [each for each in corpora if task in each.source.tasks]) for task in tasks},
    )
    for source in plan.dev:
        corpus = _read(source, plan)
        for task in source.tasks:
            sentences = corpus.labelled(task)
            _check_dev(sentences, task, data.heads, source.file)
            data.dev.setdefault(task, []).extend(sentences)
    return data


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


def remove_test_sentences(data: Data, plan: Plan, character_ids: Ids) -> None:
    if not plan.exclude:
        return
    texts = (sentence.text for path in plan.exclude for sentence in read_corpus(path, encoding=plan.encoding))
    held_out = HeldOut(texts, character_ids)
    for corpus in data.corpora:
        before = len(corpus.sentences)
        corpus.sentences = [each for each in corpus.sentences if not held_out.overlaps(each.text)]
        log.info(
            "%s: removed %d test sentences of %d", corpus.source.file, before - len(corpus.sentences), before
        )
        if not corpus.sentences:
            raise FileError(f"{corpus.source.file} holds only test sentences")


def split_dev(data: Data, plan: Plan) -> None:
    """Holds out a tenth of each file whose tasks have no dev file.

    The split ignores the seed, so that runs compare and a student's dev set is its teacher's.
    """
    given = set(data.dev)
    held: set[str] = set()
    for corpus in data.corpora:
        if tasks := [
            task
            for task in corpus.source.tasks
            if task not in {*given, *corpus.source.unmarked, *corpus.source.ambiguous}
        ]:
            texts = list(dict.fromkeys(each.text for each in corpus.sentences))
            random.Random(0).shuffle(texts)
            chosen = set(texts[: min(len(texts) // 10, plan.dev_size)])
            held |= chosen
            for task in tasks if chosen else ():
                data.dev.setdefault(task, []).extend(
                    each for each in corpus.labelled(task) if each.text in chosen
                )
    for corpus in data.corpora:
        corpus.sentences = [each for each in corpus.sentences if each.text not in held]


def limit_unlabelled(data: Data, seed: int) -> None:
    """A large file to rehearse on would crowd the labelled sentences out of every batch."""
    labelled = sum(len(corpus.sentences) for corpus in data.corpora if corpus.source.tasks)
    for corpus in data.corpora:
        if not corpus.source.tasks and len(corpus.sentences) > labelled:
            corpus.sentences = random.Random(seed).sample(corpus.sentences, labelled)
