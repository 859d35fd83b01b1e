"""How many words and names a search index finds, and how many of its hits are false, beside jieba's.

Each gold word and entity of two or more Han characters is cut alone, as a query. It is found if all of its
words are among its sentence's index words, at that place. A distinct query's hits are the sentences whose
index has all of its words. A hit is false if the sentence lacks the query's characters in a row, or has them
only across the edge of a gold word that they cut.
"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Sequence

import jieba
import regex

from texts import public
from zhtag.cli.options import add_model, load_tagger
from zhtag_export.corpora.sentence import Sentence

TEST_SETS = {
    "pku": "pku_test_gold.utf8",
    "msr": "msr_test_gold.utf8",
    "msra": "msra-ner-test.txt",
    "cmner": "modern/cmner-test.txt",
}
DEV_SETS = {"gsd-dev": "zh_gsdsimp-ud-dev.conllu", "cmner-dev": "modern/cmner-dev.txt"}
_HAN = regex.compile(r"\p{Han}{2,}")

Spans = Sequence[tuple[int, int]]
Wanted = list[list[tuple[int, str]]]  # For each sentence, the place and text of each query.


def queries(sentences: Sequence[Sentence]) -> Wanted:
    wanted = []
    for each in sentences:
        spans = {span[:2] for kind in ("words", "entities") for span in each.spans(kind) or ()}
        wanted.append([(a, each.text[a:b]) for a, b in sorted(spans) if _HAN.fullmatch(each.text, a, b)])
    return wanted


def recall(wanted: Wanted, cuts: dict[str, Spans], indexes: Sequence[Spans]) -> float:
    found = [
        bool(cuts[query]) and all((place + start, place + end) in index for start, end in cuts[query])
        for of_sentence, index in zip(wanted, map(set, indexes), strict=True)
        for place, query in of_sentence
    ]
    return 100 * sum(found) / len(found)


def _holds(text: str, gold_edges: set[int], query: str) -> bool:
    places = (found.span() for found in regex.finditer(query, text, overlapped=True))
    return any({a, b} <= gold_edges or gold_edges.isdisjoint(range(a + 1, b)) for a, b in places)


def false_hits(sentences: Sequence[Sentence], cuts: dict[str, Spans], indexes: Sequence[Spans]) -> float:
    holders = defaultdict(set)
    for number, (sentence, index) in enumerate(zip(sentences, indexes, strict=True)):
        for start, end in index:
            holders[sentence.text[start:end]].add(number)
    edges = [{edge for span in each.spans("words") or () for edge in span[:2]} for each in sentences]
    false = [
        not _holds(sentences[number].text, edges[number], query)
        for query, cut in cuts.items()
        for number in set.intersection(*(holders[query[start:end]] for start, end in cut))
    ]
    return 100 * sum(false) / len(false)


def _jieba(text: str, mode: str) -> Spans:
    return [(start, end) for word, start, end in jieba.tokenize(text, mode) if word.strip()]


def main() -> None:
    sets = TEST_SETS | DEV_SETS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sets, default=list(TEST_SETS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth sentence")
    add_model(parser)
    options = parser.parse_args()
    tagger = load_tagger(options)
    jieba.setLogLevel(logging.WARNING)
    print("| Test set | Queries | Found | Found by jieba | False hits | jieba's | Tokens, over jieba's |")
    print("|---|---|---|---|---|---|---|")
    for name in options.only:
        sentences = public(sets[name])[:: options.every]
        texts, wanted = [each.text for each in sentences], queries(sentences)
        distinct = sorted({query for of_sentence in wanted for _, query in of_sentence})
        cut_queries = tagger.segment(distinct, granularity="query")
        cuts: dict[str, Spans] = {query: cut.spans for query, cut in zip(distinct, cut_queries, strict=True)}
        index = [each.spans for each in tagger.segment(texts, granularity="index")]
        their_cuts = {query: _jieba(query, "default") for query in distinct}
        their_index = [_jieba(text, "search") for text in texts]
        cells = [
            name.upper(),
            f"{sum(map(len, wanted)):,}",
            f"{recall(wanted, cuts, index):.2f}%",
            f"{recall(wanted, their_cuts, their_index):.2f}%",
            f"{false_hits(sentences, cuts, index):.1f}%",
            f"{false_hits(sentences, their_cuts, their_index):.1f}%",
            f"{sum(map(len, index)) / sum(map(len, their_index)):.2f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
