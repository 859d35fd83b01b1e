"""The granularities for search engines.

A model cuts a query otherwise than the same characters in a text. So a query's words are only of kinds that
an index also finds inside and across words: listed words, single characters, and runs of letters or digits.
"""

from collections.abc import Collection, Iterable

import numpy as np

from zhtag.model.model import Model
from zhtag.rules.dictionary import nested_matches
from zhtag.tasks.reading import Reading
from zhtag.tasks.search_parts import atom_parts, letters_and_numbers, listed_words, union
from zhtag.tasks.spans import Ranges, ranges
from zhtag.text.arrays import Bools, covered
from zhtag.text.characters import OTHER
from zhtag.text.lexicon import LONGEST_WORD
from zhtag.text.marks import IS_DIGIT

SEARCH, INDEX, QUERY = "search", "index", "query"
_SEARCH_HEADS = ["fine", "coarse"]

Piece = tuple[int, int]


def granularities(model: Model) -> list[str]:
    if not model.word_heads:
        return []
    return [SEARCH, INDEX, QUERY] if set(_SEARCH_HEADS) <= set(model.word_heads) else [INDEX, QUERY]


def heads(granularity: str, model: Model) -> list[str]:
    if granularity == SEARCH:
        return _SEARCH_HEADS
    if granularity == QUERY:
        return [model.finest_head]
    return [*model.word_heads, "ner"] if "ner" in model.entity_heads else model.word_heads


def words(granularity: str, reading: Reading) -> Ranges:
    if not reading.document.size:
        return ranges([])
    if granularity == SEARCH:
        return union([reading.words(head) for head in _SEARCH_HEADS])
    return _query(reading) if granularity == QUERY else _index(reading)


def _index(reading: Reading) -> Ranges:
    from zhtag.tasks.entities.decoding import head_entities  # Other words need none of its imports.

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
    starts, ends = listed = listed_words(reading)
    is_edge = _likely_edges(reading, union(found), listed)
    on_edges = is_edge[starts] & is_edge[ends]
    singles = (is_edge[:-1] & is_edge[1:] & (document.shapes == OTHER)).nonzero()[0]
    return union([*found, (starts[on_edges], ends[on_edges]), (singles, singles + 1), *atom_parts(document)])


def _likely_edges(reading: Reading, found: Ranges, listed: Ranges) -> Bools:
    """Where a query's word may start or end. Not inside 服务, so that 和服 does not find 产品和服务."""
    shapes, size = reading.document.shapes, len(reading.edges)
    starts, ends = listed

    # Anywhere in a word that is not listed, since a query has it in parts.
    word_starts, word_ends = reading.words_under(reading.model.finest_head, reading.document.edges)
    unlisted = ~np.isin(word_starts * size + word_ends, starts * size + ends)
    is_edge = covered(word_starts[unlisted], word_ends[unlisted], size)
    is_edge[np.concatenate(found)] = True

    # Around a listed word inside a longer one: 运动 of 运动鞋.
    reach = np.zeros(size, np.intp)
    np.maximum.at(reach, *found)
    inside = np.maximum.accumulate(reach).take(starts) >= ends
    is_edge[starts[inside]] = is_edge[ends[inside]] = True

    # Beside letters and digits, and after a number's unit: T恤, and 年 of 2024年度.
    is_edge[1:-1] |= (shapes[:-1] != OTHER) | (shapes[1:] != OTHER)
    is_edge[2:] |= IS_DIGIT[shapes[:-1]]
    return is_edge


def _query(reading: Reading) -> Ranges:
    document, entries = reading.document, (reading.matches.starts, reading.matches.ends)
    in_entry = covered(*entries, document.size)
    plain = (document.shapes == OTHER) & ~in_entry
    others_before = np.append(0, (~plain).cumsum())
    starts, ends = listed_words(reading)
    all_plain = others_before[starts] == others_before[ends]
    listed = set(zip(starts[all_plain].tolist(), ends[all_plain].tolist(), strict=True))

    word_starts, word_ends = reading.words(reading.model.finest_head)
    pieces = _longest_listed(zip(word_starts.tolist(), word_ends.tolist(), strict=True), listed)
    pieces = _evened(_longest_listed(_singles_joined(pieces), listed), listed)
    piece_starts, piece_ends = np.array(pieces, np.intp).T
    chinese = plain[piece_starts]
    run_starts, run_ends = letters_and_numbers(document)
    outside = ~in_entry[run_starts]
    return union(
        [(piece_starts[chinese], piece_ends[chinese]), (run_starts[outside], run_ends[outside]), entries]
    )


def _longest_listed(words: Iterable[Piece], listed: Collection[Piece]) -> list[Piece]:
    """Each word as the longest listed words from its left, and the single characters between them."""
    pieces = []
    for start, end in words:
        while start < end:
            stops = range(min(end, start + LONGEST_WORD), start, -1)
            stop = next((stop for stop in stops if (start, stop) in listed), start + 1)
            pieces.append((start, stop))
            start = stop
    return pieces


def _singles_joined(pieces: list[Piece]) -> list[Piece]:
    """Single characters in a row may be one listed word in a text, which then has none of them."""
    joined: list[Piece] = []
    after_single = None
    for start, end in pieces:
        if end - start == 1 and start == after_single:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
        after_single = end if end - start == 1 else None
    return joined


def _evened(pieces: list[Piece], listed: Collection[Piece]) -> list[Piece]:
    """Two listed words are a likelier reading than one and a single character: 退货/运费, not 退/货运费."""
    evened = pieces[:1]
    for cut, end in pieces[1:]:
        start = evened[-1][0]
        if 1 in (evened[-1][1] - start, end - cut):
            places = range(start + 2, min(end, start + LONGEST_WORD))
            if better := [at for at in places if (start, at) in listed and (at, end) in listed]:
                cut = better[0]
                evened[-1] = start, cut
        evened.append((cut, end))
    return evened
