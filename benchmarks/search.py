"""How many words and names a search index can find, beside jieba's search mode.

Each gold word and entity of two or more Han characters is cut alone, as a query would be. It is found if all
of its words are among its sentence's index words, at that place.
"""

import argparse
import logging
from collections.abc import Sequence

import jieba
import regex

from texts import public
from zhtag.cli.options import add_model, load_tagger
from zhtag_export.corpora.sentence import Sentence

SETS = {"pku": "pku_test_gold.utf8", "msr": "msr_test_gold.utf8", "msra": "msra-ner-test.txt"}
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
        all((place + start, place + end) in index for start, end in cuts[query])
        for of_sentence, index in zip(wanted, map(set, indexes), strict=True)
        for place, query in of_sentence
    ]
    return 100 * sum(found) / len(found)


def _jieba(text: str, mode: str) -> Spans:
    return [(start, end) for word, start, end in jieba.tokenize(text, mode) if word.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth sentence")
    add_model(parser)
    options = parser.parse_args()
    tagger = load_tagger(options)
    jieba.setLogLevel(logging.WARNING)
    print("| Test set | Queries | `index` | `search` | jieba | `index`'s tokens, over jieba's |")
    print("|---|---|---|---|---|---|")
    for name in options.only:
        sentences = public(SETS[name])[:: options.every]
        texts, wanted = [each.text for each in sentences], queries(sentences)
        distinct = sorted({query for of_sentence in wanted for _, query in of_sentence})
        theirs = [_jieba(text, "search") for text in texts]
        their_recall = recall(wanted, {query: _jieba(query, "default") for query in distinct}, theirs)
        cuts: dict[str, Spans] = {
            query: cut.spans for query, cut in zip(distinct, tagger.segment(distinct), strict=True)
        }
        index, search = (
            [each.spans for each in tagger.segment(texts, granularity=granularity)]
            for granularity in ("index", "search")
        )
        print(
            f"| {name.upper()} | {sum(map(len, wanted)):,} | {recall(wanted, cuts, index):.1f}% "
            f"| {recall(wanted, cuts, search):.1f}% | {their_recall:.1f}% "
            f"| {sum(map(len, index)) / sum(map(len, theirs)):.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
