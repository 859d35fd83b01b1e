"""More labelled text from the same sentences, with other names of the same type in their entities."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from zhtag.errors import FileError
from zhtag_export.corpora.reader import file_lines
from zhtag_export.corpora.sentence import Sentence, Span, relabelled
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.data.word_lists import list_words
from zhtag_export.recipes.plan import Plan

_CHANCE = 0.6  # For each entity of a copy.


def read_names(path: Path, encoding: str) -> dict[str, list[str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(file_lines(path, encoding), 1):
        if line.strip() and not line.startswith("#"):
            label, *rest = line.split()
            if not rest:
                raise FileError(f"{path}:{number}: expected a type, then names, with spaces between")
            names[label] += rest
    return dict(names)


def _known_names(corpora: Iterable[Corpus]) -> dict[str, list[str]]:
    """Each once, so that rare names come up as often as common ones."""
    names = defaultdict(set)
    for corpus in corpora:
        for sentence in corpus.sentences:
            for view in (sentence, *(relabelled(sentence, each) for each in corpus.source.relabel.values())):
                for start, end, label in view.entities or ():
                    if end - start > 1:  # 中 and 美 are names only beside each other.
                        names[label].add(sentence.text[start:end])
    return {label: sorted(each) for label, each in names.items()}


def _listed_names(plan: Plan) -> dict[str, list[list[str]]]:
    """Each type's lists. They are kept apart, so that a huge one does not crowd out the others."""
    own = read_names(plan.names, plan.encoding_of(plan.names)) if plan.names else {}
    listed = {label: [names] for label, names in own.items()}
    lexicon_lists = plan.lexicon.lists if plan.lexicon else []
    for word_list in lexicon_lists + plan.name_lists:
        if word_list.names and (words := list_words(word_list, plan.encoding_of(word_list.file))):
            for label in word_list.names:
                listed.setdefault(label, []).append(words)
    return listed


def with_names(sentence: Sentence, names: Sequence[tuple[Span, str]]) -> Sentence:
    """Every span moves with the text. None may begin or end inside a replaced one."""
    text = sentence.text
    for span, name in sorted(names, reverse=True):
        text = text[: span.start] + name + text[span.end :]

    def moved(at: int) -> int:
        return at + sum(len(name) - (span.end - span.start) for span, name in names if span.end <= at)

    def follow(spans: list[Span] | None) -> list[Span] | None:
        return spans and [Span(moved(start), moved(end), label) for start, end, label in spans]

    return Sentence(text, sentence.line, *map(follow, (sentence.words, sentence.classes, sentence.entities)))


def _copies(
    sentences: Iterable[Sentence],
    types: Mapping[str, str],
    draw: Callable[[str], str],
    count: int,
    rng: random.Random,
) -> list[Sentence]:
    copies = []
    for sentence in sentences:
        # How to cut a new name into several words is not known.
        words = sentence.words and {word[:2] for word in sentence.words}
        spans = [
            span
            for span in sentence.entities or ()
            if span.label in types and span.end - span.start > 1 and (not words or span[:2] in words)
        ]
        for _ in range(count if spans else 0):
            if names := [(span, draw(types[span.label])) for span in spans if rng.random() < _CHANCE]:
                copies.append(with_names(sentence, names))
    return copies


def add_swapped_names(data: Data, plan: Plan) -> Data:
    """Call it once test and dev sentences are gone, so that their names stay unseen."""
    if not plan.swapped_names:
        return data
    known = _known_names(data.corpora)
    listed = _listed_names(plan)
    rng = random.Random(plan.seed)

    def draw(label: str) -> str:
        if label not in listed or rng.random() >= plan.listed_names:
            return rng.choice(known[label])
        lists = listed[label]
        return rng.choice(rng.choice(lists) if len(lists) > 1 else lists[0])

    total = sum(len(corpus.sentences) for corpus in data.corpora)
    corpora = list(data.corpora)
    for index, corpus in enumerate(data.corpora):
        source = corpus.source
        tasks = [
            task
            for task in source.tasks
            if data.heads[task].kind == "entities" and task not in plan.auxiliary
        ]
        if not tasks:
            continue
        # The file's own types, where a task learns them, are finer than what they are relabelled as.
        own = any(task not in source.relabel for task in tasks)
        types = {label: label for label in known} if own else source.relabel[tasks[0]]
        types = {old: new for old, new in types.items() if new in known}
        if copies := _copies(corpus.sentences, types, draw, plan.swapped_copies, rng):
            share = source.share or len(corpus.sentences) / total
            lessened = source.model_copy(update={"share": share * (1 - plan.swapped_names)})
            corpora[index] = replace(corpus, source=lessened)
            swapped = {"file": Path(f"{source.file}, swapped"), "share": share * plan.swapped_names}
            corpora.append(replace(corpus, source=source.model_copy(update=swapped), sentences=copies))
    return replace(data, corpora=corpora)
