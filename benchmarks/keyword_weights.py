"""Makes the table of weights that keywords use, from JioNLP's word counts and HanLP's parts of speech."""

import json
import lzma
import zipfile
from collections import Counter, defaultdict
from math import log1p
from pathlib import Path

from zhtag.model.names import default_cache
from zhtag.tasks.keywords import weights
from zhtag.text.folding import terms
from zhtag_export.corpora.fetch import catalogue, fetch

DOCUMENT_WORDS = 100  # The counts are of words, so documents are taken to be of this length.
STEP = 0.5  # Weights are rounded to this.
RAREST_FUNCTION_WORD = 8.5  # A rarer word's tag rests on too few examples.

# Verbs that only carry other words, which no tag tells from the rest; and English function words.
EMPTY_WORDS = """
    可以 可能 能够 应该 应当 需要 必须 不能 不会 不要 不得 不用 不是 就是 还是 只是 也是 都是 而是
    没有 还有 具有
    进行 予以 加以 给予 作出 做出 成为 作为 使得 属于 表示 认为 觉得 知道 包括 起来 出来 下来 下去 时候 东西
    a about after all also am an and any are as at be because been before being between both but by can could
    did do does don't each for from had has have he her here him his how i if in into is it it's its may me
    more most must my no not of on only or other our out over she should so some such than that the their them
    then there these they this those to too under up us very was we were what when where which while who whom
    why will with would you your
"""


def _public(name: str) -> Path:
    return fetch(catalogue()[name], default_cache())


def word_counts() -> Counter[str]:
    with zipfile.ZipFile(_public("wordlists/jionlp-words.zip")) as archive:
        rows = [json.loads(line) for line in archive.read("word_distribution.json").splitlines()]
    rows = [row for row in rows if row[0].isprintable() and " " not in row[0]]
    counts: Counter[str] = Counter()
    for term, (_, count) in zip(terms([word for word, _ in rows]), rows, strict=True):
        counts[term] += count
    return counts


def function_words() -> set[str]:
    """The words whose most frequent tag is that of a function word."""
    found = set()
    for line in _public("wordlists/hanlp-core.txt").read_text("utf-8").splitlines():
        word, *cells = line.split()
        counts = dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
        if weights.is_function_word(word, max(counts, key=counts.__getitem__)):
            found.add(word)
    return found


def main() -> None:
    counts, functional = word_counts(), function_words()
    documents = counts.total() / DOCUMENT_WORDS
    table = {}
    for term, count in counts.items():
        weight = round(log1p(documents / count) / STEP) * STEP
        if term in functional and weight <= RAREST_FUNCTION_WORD:
            weight = 0
        if weight < weights.RAREST and weights.may_be_keyword(term):
            table[term] = weight
    table |= dict.fromkeys(EMPTY_WORDS.split(), 0)

    by_weight = defaultdict(list)
    for term in sorted(table):
        by_weight[table[term]].append(term)
    lines = [f"{weight:g} {' '.join(by_weight[weight])}\n" for weight in sorted(by_weight)]
    weights.FILE.write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    main()
