"""Ordinary English words, which a model that has read little English takes for names."""

import gzip
import unicodedata
from functools import cache
from importlib.resources import files

_LONGEST_ACRONYM = 4  # WHO and SAP are names; CHECK is only shouted.


@cache
def _words() -> frozenset[str]:
    """With a capital too, where that makes no known name: Please, but not Apple or Mark."""
    return frozenset(gzip.decompress(files(__name__).joinpath("words.txt.gz").read_bytes()).decode().split())


def is_ordinary(word: str) -> bool:
    word = unicodedata.normalize("NFKC", word[:50])
    if not word.isascii():
        return False
    return (word.capitalize() if word.isupper() and len(word) > _LONGEST_ACRONYM else word) in _words()
