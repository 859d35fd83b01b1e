"""Labels plain text with Baidu's LAC, for the recipe `open` to learn from.

LAC needs numpy 1, so this file runs in an environment of its own, and imports nothing from zhtag.
"""

import argparse
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_BATCH = 64
_HAN = re.compile("[\u4e00-\u9fff]+")
_NUMERAL = r"[\d零〇一二三四五六七八九十百千万亿两几.%％．]"
_QUANTITY = re.compile(rf"(第?{_NUMERAL}+)(多|余)?((?:(?!{_NUMERAL})[\u4e00-\u9fff])+)")
_DATE_PART = re.compile(rf"{_NUMERAL}+(?:年代|年度|世纪|月份|[年月日号时点分秒])")
_NEEDLESS_SPACE = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")  # LAC is misled by these.
_ENTITIES = {"PER": "nr", "LOC": "ns", "ORG": "nt"}
_UNSURE = ("nr", "ns", "nt", "nz")  # LAC's tags for what may be a name.
_NAMES = (*_ENTITIES, *_UNSURE, "nw")
# LAC's tags, as People's Daily writes them.
_TAGS = {**_ENTITIES, "TIME": "t", "nw": "nz", "xc": "y"}
# Each of HanLP's tags starts with one of these, which are LAC's too; or it counts as a noun.
_KINDS = ("nr", "ns", "nt", "nz", "vn", "vd", "an", "ad", *"acdfmnpqrstuvwy")


class Word(NamedTuple):
    text: str
    tag: str


class Dictionary:
    """HanLP's core words. LAC often joins two words, such as 没买, and the counts say where to part them."""

    def __init__(self, path: Path) -> None:
        self.counts: dict[str, int] = {}
        self.tags: dict[str, str] = {}
        for line in path.read_text("utf-8").splitlines():
            word, *rest = line.split()
            self.counts[word] = sum(map(int, rest[1::2]))
            tag = {"b": "a", "z": "a", "k": "n", "e": "y", "i": "v", "l": "v"}.get(rest[0], rest[0])
            self.tags[word] = next((kind for kind in _KINDS if tag.startswith(kind)), "n")
        self._total = math.log(sum(self.counts.values()))

    def pieces(self, text: str) -> list[Word]:
        """The likeliest cut into listed words and single characters."""
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(text) + 1):
            best.append(
                max(
                    (score + math.log(self.counts.get(word, 0) + 1) - self._total, [*words, word])
                    for start, (score, words) in enumerate(best)
                    if (word := text[start:end]) in self.counts or len(word) == 1
                )
            )
        return [Word(word, self.tags.get(word, "n")) for word in best[-1][1]]

    def parted(self, word: Word) -> list[Word]:
        if word.text in self.counts or len(word.text) == 1 or not _HAN.fullmatch(word.text):
            return [word]
        pieces = self.pieces(word.text)
        # A noun that the dictionary lacks may be newer than it. One of single characters stays whole.
        if word.tag in _NAMES:
            return pieces if all(len(piece.text) > 1 for piece in pieces) else [word]
        if word.tag in ("n", "vn") and len(word.text) <= 3:
            return [word]
        return pieces


def coarse_words(word: Word, dictionary: Dictionary) -> list[Word]:
    return [word] if word.tag in (*_NAMES, "TIME", "m") else dictionary.parted(word)


def _joined_singles(pieces: list[Word]) -> list[Word]:
    """Single characters in a row, inside a name, are a word that the dictionary lacks."""
    words: list[Word] = []
    for before, piece in zip([Word("", ""), *pieces], pieces, strict=False):
        if len(before.text) == 1 and len(piece.text) == 1:
            words[-1] = Word(words[-1].text + piece.text, "nz")
        else:
            words.append(piece)
    return words


def fine_words(word: Word, dictionary: Dictionary) -> list[Word]:
    """Also parts organisations, addresses, dates and quantities."""
    text, tag = word
    if tag in ("PER", "nr") or text in dictionary.counts:
        return [word]
    if (
        tag == "TIME"
        and len(parts := [part for part in re.split(f"({_DATE_PART.pattern})", text) if part]) > 1
    ):
        return [Word(part, tag) for part in parts]
    if tag in ("m", "TIME") and not _DATE_PART.fullmatch(text) and (quantity := _QUANTITY.fullmatch(text)):
        return [Word(part, kind) for part, kind in zip(quantity.groups(), "mmq", strict=True) if part]
    if tag in ("ORG", "LOC") and len(text) > 4 and _HAN.fullmatch(text):
        pieces = _joined_singles(dictionary.pieces(text))
        return pieces if len(pieces) > 1 else [word]
    return [word] if tag == "m" else dictionary.parted(word)


def _entity_tag(tag: str) -> str:
    return _ENTITIES.get(tag) or ("doubtful" if tag in _UNSURE else "o")


def _writable(word: Word) -> list[Word]:
    """The files hold no word with a space, nor one without a tag, which LAC gives to some symbols."""
    parts = word.text.split()
    if word.tag and len(parts) == 1:
        return [Word(parts[0], word.tag)]
    return [Word(part, "m" if part[0].isdecimal() else "nz" if part[0].isalpha() else "w") for part in parts]


def labelled_lines(words: list[Word], dictionary: Dictionary) -> tuple[str, str]:
    """Fine words with their parts of speech, and coarse words with their entities."""
    words = [each for word in words for each in _writable(word)]
    fine = (each for word in words for each in fine_words(word, dictionary))
    coarse = (Word(each.text, word.tag) for word in words for each in coarse_words(word, dictionary))
    return (
        " ".join(f"{text}/{_TAGS.get(tag, tag)}" for text, tag in fine),
        " ".join(f"{text}/{_entity_tag(tag)}" for text, tag in coarse),
    )


def _load_lac() -> Any:
    import paddle

    # LAC 2.1.2 imports this package by the name that it had before Paddle 2.6.
    sys.modules["paddle.fluid"] = paddle.fluid = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    from LAC import LAC

    return LAC(mode="lac")


def _tagged(sentences: list[str]) -> Iterator[list[Word]]:
    lac = _load_lac()
    for low in range(0, len(sentences), _BATCH):
        for texts, tags in lac.run([_NEEDLESS_SPACE.sub("", each) for each in sentences[low : low + _BATCH]]):
            yield list(map(Word, texts, tags))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="Simplified Chinese, a sentence a line")
    parser.add_argument("dictionary", type=Path, help="wordlists/hanlp-core.txt, from zhtag fetch")
    options = parser.parse_args()
    dictionary = Dictionary(options.dictionary)
    # A bracket would be read back as the start of a compound.
    sentences = [
        line for line in options.text.read_text("utf-8").splitlines() if line.strip() and "[" not in line
    ]
    with (
        Path("lac-fine.txt").open("w", encoding="utf-8") as fine,
        Path("lac-coarse.txt").open("w", encoding="utf-8") as coarse,
    ):
        for words in _tagged(sentences):
            for line, file in zip(labelled_lines(words, dictionary), (fine, coarse), strict=True):
                print(line, file=file)


if __name__ == "__main__":
    main()
