"""The granularities for search engines, whose words overlap."""

from collections.abc import Collection, Sequence

import numpy as np

from zhtag.model.model import Model
from zhtag.rules.dictionary import nested_matches
from zhtag.tasks.entities.decoding import head_entities
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Ranges, ranges
from zhtag.text.arrays import Bools, Bytes
from zhtag.text.characters import OTHER
from zhtag.text.document import Document
from zhtag.text.edges import FREE, JOIN
from zhtag.text.lexicon import Lexicon
from zhtag.text.marks import IS_DIGIT, IS_LETTER

SEARCH, INDEX = "search", "index"
_SEARCH_HEADS = ["fine", "coarse"]
_ALPHANUMERIC_KIND = (IS_LETTER + 2 * IS_DIGIT).astype(np.uint8)


def granularities(model: Model) -> list[str]:
    if not model.word_heads:
        return []
    return [SEARCH, INDEX] if set(_SEARCH_HEADS) <= set(model.word_heads) else [INDEX]


def heads(granularity: str, model: Model) -> list[str]:
    if granularity == SEARCH:
        return _SEARCH_HEADS
    return [*model.word_heads, "ner"] if "ner" in model.entity_heads else model.word_heads


def words(granularity: str, reading: Reading) -> Ranges:
    if not len(reading.document.slots):
        return ranges([])
    if granularity == SEARCH:
        return union([reading.words(head) for head in _SEARCH_HEADS])
    return _index(reading)


def _index(reading: Reading) -> Ranges:
    document, model = reading.document, reading.model
    found = [reading.words(head) for head in model.word_heads]
    if "ner" in model.entity_heads:
        found.append(ranges(head_entities(reading, "ner")))
    if reading.matches.entries:
        # An entry must not cost the index the words that it hides.
        found += [reading.words_under(head, document.edges) for head in model.word_heads]
        found.append(
            nested_matches(reading.dictionaries, document, reading.possible_edges, reading.ends_needed)
        )
    inner = inner_words(document, union(found), listed_words(document, model.lexicon), reading.non_words)
    return union([*found, *inner, *atom_parts(document)])


def union(all_ranges: Sequence[Ranges]) -> Ranges:
    """Ordered by start and then end, without repeats."""
    starts, ends = map(np.concatenate, zip(*all_ranges, strict=True))
    size = ends.max() + 1
    return np.divmod(np.unique(starts * size + ends), size)


def _runs(kinds: Bytes | Bools, edges: Bytes) -> Ranges:
    """Stretches of one kind, other than 0, within an atom."""
    breaks = edges != JOIN
    breaks[1:-1] |= kinds[:-1] != kinds[1:]
    bounds = breaks.nonzero()[0]
    wanted = kinds.take(bounds[:-1]) > 0
    return bounds[:-1][wanted], bounds[1:][wanted]


def atom_parts(document: Document) -> list[Ranges]:
    """Mate, 60 and Pro of Mate60Pro; QX350 of a URL; 3.5 of 3.5万."""
    kinds = _ALPHANUMERIC_KIND.take(document.shapes)
    if not kinds.any():
        return []
    joined = document.edges == JOIN
    return [_runs(each, document.edges) for each in (kinds, kinds > 0, joined[:-1] | joined[1:])]


def listed_words(document: Document, lexicon: Lexicon | None) -> Ranges:
    """The lexicon's words. For a model that has none, every two Chinese characters in a row stand in."""
    if lexicon is None:
        plain = document.shapes == OTHER
        starts = (plain[:-1] & plain[1:] & (document.edges[1:-1] == FREE)).nonzero()[0]
        return starts, starts + 2
    starts, ends, _ = lexicon.words(document.tokens)
    return document.slots.searchsorted(starts), document.slots.searchsorted(ends)


def inner_words(
    document: Document, words: Ranges, listed: Ranges, refused: Collection[tuple[int, int]]
) -> list[Ranges]:
    """The `listed` words inside any of `words`, and a character that one leaves over: 鞋 of 运动鞋."""
    size = len(document.edges)
    reach = np.zeros(size, np.intp)
    np.maximum.at(reach, *words)
    starts, ends = listed
    legal = document.edges != JOIN
    inside = (np.maximum.accumulate(reach).take(starts) >= ends) & legal.take(starts) & legal.take(ends)
    if refused:
        inside[[span in refused for span in zip(starts.tolist(), ends.tolist(), strict=True)]] = False
    starts, ends = starts[inside], ends[inside]

    keys, listed_keys = words[0] * size + words[1], starts * size + ends
    leading = keys.take(keys.searchsorted(listed_keys + 1), mode="clip") == listed_keys + 1
    trailing = keys.take(keys.searchsorted(listed_keys - size), mode="clip") == listed_keys - size
    left_over = np.concatenate([ends[leading], starts[trailing] - 1])
    left_over = left_over[document.shapes.take(left_over) == OTHER]
    return [(starts, ends), (left_over, left_over + 1)]
