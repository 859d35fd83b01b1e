"""The words and names that say most about a text, by TF-IDF."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from heapq import nlargest
from itertools import compress, islice
from math import hypot
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.entities.task import Ner
from zhtag.tasks.keywords.weights import RAREST, is_function_word, weight
from zhtag.tasks.options import Option
from zhtag.tasks.pos import POS, parts_of_speech
from zhtag.tasks.reading import Reading, dictionary_heads
from zhtag.tasks.slices import slices
from zhtag.tasks.spans import Ranges, ranges
from zhtag.tasks.task import DictionaryTask
from zhtag.text.arrays import Bools, Ints, covered
from zhtag.text.edges import FREE, JOIN, WORD_CUT
from zhtag.text.folding import terms

_ENTITIES = Ner(schema=("ner", "ner_fine"))
# The tags of the coarse words that are names. A model without parts of speech tags every word "".
_NAME_TAGS = frozenset(["nr", "ns", "nt", "nz", ""])


@dataclass
class Keyword:
    """`text` is as first written. The squares of the scores of all of a text's keywords add up to 1."""

    text: str
    score: float


@dataclass
class Keywords:
    """The keywords of one text, the best first."""

    keywords: list[Keyword]


class _Word(NamedTuple):
    text: str
    term: str
    tag: str
    is_name: bool  # An entity, or a dictionary's entry.

    @property
    def weight(self) -> float:
        if self.is_name:  # It may be spelt like a function word or a number, as 滴滴 and 360 are.
            return weight(self.term) or RAREST
        if self.term.isascii():  # 5G and Mate60 are often tagged as numbers.
            return weight(self.term)
        return 0 if is_function_word(self.term, self.tag) else weight(self.term)


@dataclass(frozen=True, kw_only=True)
class FindKeywords(DictionaryTask[Keywords]):
    """Gives the whole words and names that say most about a text, the best first."""

    name = "keywords"
    result = Keywords
    example: ClassVar[dict[str, Any]] = {"text": "曾毓群说，这种电池比以前的电池安全。", "top": 2}
    example_reply: ClassVar[dict[str, Any]] = {
        "keywords": [{"text": "电池", "score": 0.73}, {"text": "曾毓群", "score": 0.66}]
    }

    top: Annotated[int, Option("How many keywords to give, at most.", least=1)] = 10

    def heads(self, model: Model) -> list[str]:
        if not model.word_heads:
            raise InputError("keywords need a model with a words head")
        tags = [POS] if _has_tags(model) else []
        return [*model.word_heads, *_ENTITIES.entity_heads(model), *tags, *dictionary_heads(self, model)]

    def answer(self, model: Model, job: Job) -> list[Keywords]:
        if not job.document.size:
            return [Keywords([]) for _ in job.document.texts]
        reading = Reading(self, model, job)
        (starts, ends), is_name = _whole_words(reading)
        longer = ends - starts > 1
        tags = compress(_tags(reading, (starts, ends)), longer.tolist())
        by_text = [words for words, _ in slices(job.document, (starts[longer], ends[longer]), "codepoint")]
        written = [word for words in by_text for word in words]
        found = map(_Word, written, terms(written), tags, is_name[longer].tolist())
        return [self._best(Counter(islice(found, len(words)))) for words in by_text]

    def _best(self, counts: Counter[_Word]) -> Keywords:
        scores: defaultdict[str, float] = defaultdict(float)
        first_written: dict[str, str] = {}
        for word, count in counts.items():
            if score := count * word.weight:
                scores[word.term] += score
                first_written.setdefault(word.term, word.text)
        norm = hypot(*scores.values())
        best = nlargest(self.top, scores, key=scores.__getitem__)
        return Keywords([Keyword(first_written[term], round(scores[term] / norm, 4)) for term in best])


def _has_tags(model: Model) -> bool:
    return POS in model.manifest.heads_of("classes")


def _tags(reading: Reading, words: Ranges) -> list[str]:
    return parts_of_speech(reading, words) if _has_tags(reading.model) else [""] * len(words[0])


def _whole_words(reading: Reading) -> tuple[Ranges, Bools]:
    """The finest words, with each name joined into one; and which of them are entities or entries."""
    model, entries, size = reading.model, reading.matches, len(reading.edges)
    is_edge = np.zeros(size, np.bool_)
    for head in model.word_heads:
        is_edge[np.concatenate(reading.words(head))] = True
    in_entries = np.append(0, covered(entries.starts, entries.ends, size).cumsum())

    def usable(starts: Ints, ends: Ints) -> Ranges:
        kept = is_edge[starts] & is_edge[ends] & (in_entries[starts] == in_entries[ends])
        return starts[kept], ends[kept]

    entities = usable(*ranges([span for spans in _ENTITIES.by_heads(reading) for span in spans]))
    edges = reading.edges.copy()
    for starts, ends in (entities, usable(*_coarse_names(reading))):
        bounds = np.concatenate([starts, ends])
        edges[bounds[edges[bounds] == FREE]] = WORD_CUT
        edges[covered(starts + 1, ends, size)] = JOIN
    words = reading.words_under(model.finest_head, edges)
    starts_name = np.zeros(size, np.bool_)
    starts_name[entities[0]] = starts_name[entries.starts] = True
    return words, starts_name[words[0]]


def _coarse_names(reading: Reading) -> Ranges:
    """They keep a family name with its given name, also where no entity is found."""
    if "coarse" not in reading.model.word_heads:
        return ranges([])
    starts, ends = words = reading.words("coarse")
    named = [tag in _NAME_TAGS for tag in _tags(reading, words)]
    return starts[named], ends[named]
