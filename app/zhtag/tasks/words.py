"""Cutting texts into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, starmap
from typing import Annotated, Any, ClassVar

from zhtag.core.gaps import word_slices
from zhtag.core.replies import words_json
from zhtag.errors import InputError
from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks import search
from zhtag.tasks.options import Option, listed
from zhtag.tasks.pos import parts_of_speech, pos_head
from zhtag.tasks.reading import Reading, dictionary_heads
from zhtag.tasks.results import Segmentation
from zhtag.tasks.slices import length, slices
from zhtag.tasks.spans import Ranges
from zhtag.tasks.task import DictionaryTask, Offsets
from zhtag.text.folding import terms

Terms = Annotated[bool, Option("Adds each word's lower-case, half-width, Simplified form.")]


def granularities(model: Model) -> list[str]:
    """A head takes the place of a granularity of its name."""
    return list(dict.fromkeys([*model.word_heads, *search.granularities(model)]))


def granularity_heads(granularity: str, model: Model) -> list[str]:
    if granularity in model.word_heads:
        return [granularity]
    if granularity in search.granularities(model):
        return search.heads(granularity, model)
    raise InputError(
        f"granularity: the model has no words head {str(granularity)[:40]!r}; "
        f"it has {listed(granularities(model))}"
    )


def only_for_search(granularity: str) -> InputError:
    return InputError(f"granularity {granularity!r} is for search engines, and has no tags or entities")


@dataclass(frozen=True, kw_only=True)
class Segment(DictionaryTask[Segmentation]):
    """Cuts text into words. Each word is the slice of the input at its span."""

    name = "segment"
    result = Segmentation
    example: ClassVar[dict[str, Any]] = {"text": "他在北京", "pos": True}
    example_reply: ClassVar[dict[str, Any]] = {
        "words": ["他", "在", "北京"],
        "spans": [[0, 1], [1, 2], [2, 4]],
        "pos": ["r", "p", "ns"],
    }

    granularity: Annotated[
        str, Option("`fine`, `coarse`, `search`, `index`, `query`, or another words head.")
    ] = "fine"
    pos: Annotated[bool, Option("Adds each word's part of speech.")] = False
    tags: Annotated[bool, Option("Adds the BMES tag at each offset; `O` outside words.")] = False
    terms: Terms = False

    def answer_directly(self, model: Model, texts: Sequence[str]) -> list[Segmentation] | None:
        """For plain words. The general steps take a third as long as cutting a sentence does."""
        network = model.word_network
        if network is None or self.granularity not in network.heads:
            return None
        if self.pos or self.tags or self.terms or self.dictionary or self.served_dictionary:
            return None
        document, head = model.read(texts), network.heads.index(self.granularity)
        by_text = word_slices(document, network.scores(document), head, self.offsets == "utf16")
        return list(starmap(Segmentation, by_text))

    def heads(self, model: Model) -> list[str]:
        heads = granularity_heads(self.granularity, model) + dictionary_heads(self, model)
        if self.tags and self.granularity not in model.word_heads:
            raise only_for_search(self.granularity)
        return [*heads, pos_head(model)] if self.pos else heads

    def answer(self, model: Model, job: Job) -> list[Segmentation]:
        reading = Reading(self, model, job)
        if self.granularity in model.word_heads:
            words = reading.words(self.granularity)
        else:
            words = search.words(self.granularity, reading)
        results = segmentations(reading, words, self.offsets, self.pos, self.terms)
        if self.tags:
            for result, text in zip(results, job.document.texts, strict=True):
                result.tags = _bmes_tags(result.spans, length(text, self.offsets))
        return results

    def json(self, model: Model, job: Job, many: bool) -> bytes:
        asks_for_more = self.pos or self.tags or self.terms or self.offsets != "codepoint"
        if asks_for_more or self.granularity not in model.word_heads:
            return super().json(model, job, many)
        reading = Reading(self, model, job)
        return words_json(job.document, reading.bounds(self.granularity, reading.edges), many)


def segmentations(
    reading: Reading, words: Ranges, offsets: Offsets, with_pos: bool, with_terms: bool
) -> list[Segmentation]:
    results = [Segmentation(pieces, spans) for pieces, spans in slices(reading.document, words, offsets)]
    if with_pos:
        tags = iter(parts_of_speech(reading, words))
        for result in results:
            result.pos = list(islice(tags, len(result.words)))
    if with_terms:
        folded = iter(terms([word for result in results for word in result.words]))
        for result in results:
            result.terms = list(islice(folded, len(result.words)))
    return results


def _bmes_tags(spans: list[tuple[int, int]], size: int) -> list[str]:
    tags = ["O"] * size
    for start, end in spans:
        tags[start:end] = "S" if end - start == 1 else "B" + "M" * (end - start - 2) + "E"
    return tags
