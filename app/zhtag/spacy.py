"""A tokenizer and an entity component for spaCy, which finds them by entry points.

Their options are all in the pipeline's config, so they have nothing else to save.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import DummyTokenizer, minibatch, registry
from spacy.vocab import Vocab

from zhtag import Dictionary, Entity, Entry, InputError, Tagger

Entries = list[str | dict[str, str]]  # As in a request.

Span.set_extension("zhtag_score", default=None, force=True)
Span.set_extension("zhtag_value", default=None, force=True)


@cache
def _tagger(model: str, device: str) -> Tagger:
    return Tagger.load(model, device)


def _dictionary(entries: Entries | None) -> Dictionary | None:
    if not entries:
        return None
    try:
        return Dictionary([Entry(**entry) if isinstance(entry, dict) else entry for entry in entries])
    except TypeError:
        raise InputError("a dictionary entry has a text, and may have a pos and a label") from None


class _Token(NamedTuple):
    text: str
    spaced: bool = False  # One space follows it. Any other whitespace is a token.
    tag: str = "_SP"


class Tokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab, tagger: Tagger, **options: Any) -> None:
        self.vocab, self.tagger, self.options = vocab, tagger, options
        if options["granularity"] not in (choices := tagger.manifest.heads_of("words")):
            raise InputError(f"granularity is one of {', '.join(choices)}")
        self("")  # A bad option fails now.

    def __call__(self, text: str) -> Doc:
        cut = self.tagger.segment(text, **self.options)
        tokens = []
        reached = 0
        for (start, end), tag in zip(cut.spans, cut.pos or [""] * len(cut.spans), strict=True):
            if start > reached:
                tokens.append(_Token(text[reached:start]))
            spaced = text.startswith(" ", end)
            tokens.append(_Token(text[start:end], spaced, tag))
            reached = end + spaced
        if reached < len(text):
            tokens.append(_Token(text[reached:]))
        return Doc(
            self.vocab,
            words=[token.text for token in tokens],
            spaces=[token.spaced for token in tokens],
            tags=[token.tag for token in tokens] if self.options["pos"] else None,
        )


class Entities:
    """Adds to `doc.ents`. Those of earlier components stay."""

    def __init__(self, tagger: Tagger, **options: Any) -> None:
        self.tagger, self.options = tagger, options
        tagger.ner("", **options)  # A bad option fails now.

    def __call__(self, doc: Doc) -> Doc:
        return _with_entities(doc, self.tagger.ner(doc.text, **self.options).entities)

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            results = self.tagger.ner([doc.text for doc in batch], **self.options)
            yield from map(_with_entities, batch, (result.entities for result in results))


def _with_entities(doc: Doc, found: list[Entity]) -> Doc:
    taken = {at for span in doc.ents for at in range(span.start_char, span.end_char)}
    found = [entity for entity in found if taken.isdisjoint(range(entity.start, entity.end))]
    _split_tokens(doc, {edge for entity in found for edge in (entity.start, entity.end)})
    spans = list(doc.ents)
    for entity in found:
        if (span := doc.char_span(entity.start, entity.end, entity.label)) is not None:
            span._.zhtag_score, span._.zhtag_value = entity.score, entity.value
            spans.append(span)
    doc.set_ents(spans)
    return doc


def _split_tokens(doc: Doc, edges: set[int]) -> None:
    """An entity is made of whole tokens, so 卫生部 needs 卫生部长 in two."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            if cuts := [at for at in range(1, len(token)) if token.idx + at in edges]:
                parts = [token.text[start:end] for start, end in pairwise([0, *cuts, len(token)])]
                head = (token, 0) if token.head == token else token.head
                retokenizer.split(token, parts, heads=[head] * len(parts))


@registry.tokenizers("zhtag.Tokenizer.v1")  # type: ignore[untyped-decorator]
def make_tokenizer(
    model: str = "fast",
    device: str = "cpu",
    granularity: str = "fine",
    pos: bool = False,
    dictionary: Entries | None = None,
) -> Callable[[Language], Tokenizer]:
    options = {"granularity": granularity, "pos": pos, "dictionary": _dictionary(dictionary)}
    return lambda nlp: Tokenizer(nlp.vocab, _tagger(model, device), **options)


@Language.factory(
    "zhtag_entities",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={
        "model": "fast",
        "device": "cpu",
        "schemas": ["ner"],
        "min_score": 0.0,
        "dictionary": None,
    },
)
def make_entities(
    nlp: Language,
    name: str,
    model: str,
    device: str,
    schemas: list[str],
    min_score: float,
    dictionary: Entries | None,
) -> Entities:
    tagger = _tagger(model, device)
    return Entities(tagger, schema=schemas, min_score=min_score, dictionary=_dictionary(dictionary))
