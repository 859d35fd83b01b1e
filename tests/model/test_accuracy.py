"""A floor under the bundled models. The sentences were written and labelled by a model, and never trained on.

Words are cut to PKU's standard, and names are marked [person], (place) and <organisation>.
"""

import re

import opencc
import pytest

from servers import ROOT
from zhtag import Tagger
from zhtag_export.corpora.sentence import Sentence, Span, join_words
from zhtag_export.evaluation.scoring import compare, overall

TYPES = {"[": "PER", "(": "LOC", "<": "ORG"}


def plain(marked):
    return re.sub(r"[\[\]()<>]", "", marked)


def labelled(line):
    text, words = join_words(plain(line).split())
    joined = line.replace(" ", "")
    names = [
        Span(len(plain(joined[: name.start()])), len(plain(joined[: name.end()])), TYPES[name[0][0]])
        for name in re.finditer(r"[\[(<].+?[\])>]", joined)
    ]
    return Sentence(text, 0, words, entities=names)


@pytest.mark.parametrize(
    ("model", "script", "words", "entities"),
    [(None, str, 96, 95), (None, opencc.OpenCC("s2tw").convert, 96, 95), ("open", str, 90, 95)],
    ids=["the default", "the default in Traditional", "open"],
)
def test_a_bundled_model_reads_todays_chinese(model, script, words, entities):
    tagger, lines = Tagger.load(model, "cpu"), script((ROOT / "tests/data/today.txt").read_text("utf-8"))
    sentences = list(map(labelled, lines.splitlines()))
    assert len(sentences) >= 200
    assert overall(compare(tagger, "fine", sentences)).f1 >= words
    assert overall(compare(tagger, "ner", sentences)).f1 >= entities
