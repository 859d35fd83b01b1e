"""For a run too short to read a file once: the sentences that teach most about names."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from zhtag.errors import FileError
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.reading import Corpus, Data

_PADDING = 20  # Added to each length, or bare names and bylines would crowd out names in context.


def richest(sentences: Sequence[Sentence], share: float) -> list[Sentence]:
    """Those with the most names for their length, where a common name counts for little."""
    names = [{each.text[start:end] for start, end, _ in each.entities or ()} for each in sentences]
    counts = Counter(name for each in names for name in each)

    def worth(index: int) -> float:
        rarity = math.fsum(counts[name] ** -0.5 for name in names[index])
        return rarity / (len(sentences[index].text) + _PADDING)

    best = sorted(range(len(sentences)), key=worth, reverse=True)[: math.ceil(share * len(sentences))]
    return [sentences[index] for index in sorted(best)]


def _thinned(corpus: Corpus) -> Corpus:
    if corpus.source.richest == 1:
        return corpus
    if not any(each.entities for each in corpus.sentences):
        raise FileError(f"richest: {corpus.source.file} gives no entities to choose by")
    return replace(corpus, sentences=richest(corpus.sentences, corpus.source.richest))


def keep_richest(data: Data) -> Data:
    """Call it once dev sentences are gone, so that they stay a fair sample."""
    return replace(data, corpora=list(map(_thinned, data.corpora)))
