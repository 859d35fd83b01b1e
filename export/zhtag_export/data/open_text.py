"""Prints the text that LAC labels for the recipe `open`: that of the open corpora, and of your own files."""

import argparse
import random
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import opencc

from zhtag.model.names import default_cache
from zhtag_export.corpora.fetch import choose, fetch
from zhtag_export.corpora.lines import HAN
from zhtag_export.corpora.overlap import HeldOut, split_sentences
from zhtag_export.corpora.reader import file_lines, read_corpus
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.recipes.files import recipe_fields

_PLANE = 0x10000
_LONGEST = 400  # Characters. What is longer is a table or a list.


def open_sentences(passages: Iterable[str], tests: Iterable[str]) -> list[str]:
    """Each once, shuffled, in the Simplified characters that LAC knows, and without the test sets'."""
    simplified = opencc.OpenCC("t2s").convert
    held_out = HeldOut(map(simplified, tests), np.arange(sys.maxunicode + 1, dtype=np.int32) % _PLANE)
    parts = (part for passage in passages for part in split_sentences(Sentence(simplified(passage), 0)))
    texts = sorted({" ".join(part.text.split()) for part in parts})
    sentences = [text for text in texts if len(text) <= _LONGEST and HAN.search(text)]
    random.Random(0).shuffle(sentences)
    return [text for text in sentences if not held_out.overlaps(text)]


def _public_texts(names: Iterable[str]) -> list[str]:
    files = (fetch(file, default_cache()) for file in choose(list(dict.fromkeys(names))))
    return [sentence.text for file in files for sentence in read_corpus(file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="*", metavar="FILE", help="plain text, a passage a line")
    own = [line for file in parser.parse_args().texts for line in file_lines(file)]
    recipe = recipe_fields("open")
    corpora = _public_texts(each["file"] for each in recipe["sources"] if each["file"].startswith("modern/"))
    for sentence in open_sentences(corpora + own, _public_texts(recipe["exclude"])):
        sys.stdout.buffer.write(f"{sentence}\n".encode())


if __name__ == "__main__":
    main()
