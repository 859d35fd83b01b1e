"""Lines of tokens with a target for each gap, and batches of them."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from zhtag.core.viterbi import Lattice
from zhtag.model.batches import Job, WindowQueue, run_batch
from zhtag.tagger import Tagger
from zhtag.text.arrays import Bools, Floats, Ids, Ints, covered, softmax
from zhtag.text.characters import OTHER
from zhtag.text.document import BLANK, CLS, PAD, SEP, UNK, Document
from zhtag.text.edges import CUT, FREE
from zhtag.text.lexicon import Lexicon
from zhtag.text.schemes import Scheme
from zhtag.text.windows import windows
from zhtag_export.corpora.sentence import Sentence

_CHUNK = 2000  # Sentences whose logits are held at once.
_GOLD_WEIGHT = 0.5
# The corpora are whole sentences, but people also send paragraphs, headlines and queries.
_JOINED, _CROPPED = 0.25, 0.15
_UNKNOWN = 0.002
_ALPHANUMERIC_RUN = re.compile(rb"[a-zA-Z01]{2,}")  # Of shapes. A lone letter is often part of a word: T恤.


@dataclass
class Lessons:
    tokens: Ids
    targets: Floats  # [token, head]: the chance for the gap before the token. NaN where it teaches nothing.
    sure_edges: Bools  # Whether the token surely starts a word, in every head's view.
    lines: list[tuple[int, int]]


def _logits(teacher: Tagger, document: Document, heads: Sequence[str]) -> dict[str, Floats]:
    """The lexicon network's own, for each unit, even if the teacher has an edge network."""
    job, queue = Job(document, windows(document, teacher.manifest.window), heads), WindowQueue()
    queue.add(job)
    while queue:
        run_batch(teacher.session, queue.take(teacher.session.batch_tokens))
    return {head: job.logits[head].take(document.slots, axis=0) for head in heads}


def _edge_chances(logits: Floats, labels: Sequence[str]) -> Floats:
    """Each unit's tag has a say in the gap before it, and in the one after it."""
    chances = softmax(logits)
    starts: Floats = chances[:, [labels.index("B"), labels.index("S")]].sum(axis=1)
    ends = chances[:, [labels.index("E"), labels.index("S")]].sum(axis=1)
    starts[1:] = (starts[1:] + ends[:-1]) / 2
    return starts


def _name_chances(document: Document, logits: Floats, scheme: Scheme) -> Floats:
    """The score of the entity that each unit is in."""
    lattice = Lattice(logits, document.edges, scheme)
    entities = lattice.entities(0, document.size)
    chances = np.zeros(document.size, np.float32)
    for (start, end, _), chance in zip(entities, lattice.chances(entities), strict=True):
        chances[start:end] = chance
    return chances


def _edges_of_latin_words(document: Document, lexicon: Lexicon) -> Ints:
    """Where they meet Chinese, unless a listed word spans the place.

    The corpora have next to no Latin words, so the teacher glues them to their neighbours.
    """
    shapes = document.shapes
    runs = (run for run in _ALPHANUMERIC_RUN.finditer(shapes.tobytes()) if not run[0].isdigit())
    ends = np.array([end for run in runs for end in run.span() if 0 < end < document.size], np.intp)
    ends = ends[(shapes[ends - 1] == OTHER) | (shapes[ends] == OTHER)]
    listed = lexicon.words(document.tokens)
    is_spanned = covered(listed.starts + 1, listed.ends, document.token_count)
    return np.extract(~is_spanned[document.slots[ends]], ends)


def _gold_edges(document: Document, sentences: Sequence[Sentence]) -> Floats:
    pairs = zip(document.origins, sentences, strict=False)
    starts = [origin + word.start for origin, sentence in pairs for word in sentence.words or ()]
    return np.isin(document.starts, starts).astype(np.float32)


def _chunk(
    teacher: Tagger, sentences: Sequence[Sentence], heads: Sequence[str], gold: Collection[str]
) -> Lessons:
    document = teacher.model.read([sentence.text for sentence in sentences])
    targets = np.full((document.token_count, len(heads)), np.nan, np.float32)
    sure_edges = np.zeros(document.token_count, np.bool_)
    sure_edges[document.slots] = True
    assert teacher.model.lexicon is not None
    latin_edges = _edges_of_latin_words(document, teacher.model.lexicon)
    for column, (head, logits) in enumerate(
        _logits(teacher, document, heads).items() if document.size else ()
    ):
        if head in teacher.model.entity_heads:
            targets[document.slots, column] = _name_chances(document, logits, teacher.model.schemes[head])
            continue
        chances = _edge_chances(logits, teacher.manifest.heads[head].labels)
        if head not in gold:
            chances[latin_edges] = 1
        else:
            chances += _GOLD_WEIGHT * (_gold_edges(document, sentences) - chances)
        targets[document.slots, column] = np.where(document.edges[:-1] == FREE, chances, np.nan)
        sure_edges[document.slots] &= chances > 0.9
    cuts = (document.edges == CUT).nonzero()[0]
    starts, ends = document.slots[cuts[:-1]], document.slots[cuts[1:] - 1] + 1
    return Lessons(
        document.tokens.copy(), targets, sure_edges, list(zip(starts.tolist(), ends.tolist(), strict=True))
    )


def label(
    teacher: Tagger, sentences: Sequence[Sentence], heads: Sequence[str], gold: Collection[str]
) -> Lessons:
    """`gold` names the heads that the sentences' own words belong to."""
    chunks = [
        _chunk(teacher, sentences[low : low + _CHUNK], heads, gold)
        for low in range(0, len(sentences), _CHUNK)
    ]
    lines, offset = [], 0
    for chunk in chunks:
        lines += [(offset + start, offset + end) for start, end in chunk.lines]
        offset += len(chunk.tokens)
    return Lessons(
        np.concatenate([chunk.tokens for chunk in chunks]),
        np.concatenate([chunk.targets for chunk in chunks]),
        np.concatenate([chunk.sure_edges for chunk in chunks]),
        lines,
    )


def _line(lessons: Lessons, rng: random.Random) -> slice:
    start, end = rng.choice(lessons.lines)
    if rng.random() < _CROPPED:
        edges = [start, *(start + 1 + lessons.sure_edges[start + 1 : end].nonzero()[0]).tolist(), end]
        start, end = sorted(rng.sample(edges, 2))
    return slice(start, end)


def batches(
    sources: Sequence[Lessons], shares: Sequence[float], size: int, reach: int, seed: int
) -> Iterator[tuple[Ids, Floats]]:
    """Tokens as the network takes them, and the targets of the gap before each but the first."""
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    between = np.array([SEP, *[PAD] * (reach - 1), CLS], np.int32)
    nothing = np.full((len(between), sources[0].targets.shape[1]), np.nan, np.float32)
    while True:
        tokens, targets, count = [between], [nothing], 0
        while count < size:
            (lessons,) = rng.choices(sources, shares)
            line = _line(lessons, rng)
            tokens.append(lessons.tokens[line])
            targets.append(lessons.targets[line])
            count += line.stop - line.start
            if count >= size or rng.random() >= _JOINED:
                tokens.append(between)
                targets.append(nothing)
        joined, wanted = np.concatenate(tokens), np.concatenate(targets)
        joined[(numbers.random(len(joined)) < _UNKNOWN) & (joined > BLANK)] = UNK
        yield joined, wanted[1:]
