"""What holds for every recogniser."""

import cProfile
import pstats
import random
import subprocess
import sys

import pytest

from zhtag.rules import RECOGNISERS

PIECES = [
    *"0123456789０５零一二两三五十百千万亿点时分年月日号天周个半多几上元块角成折米%¥-~到./:, 、()+@xk第负路栋室\n\r\u200b\ud800",
    *[
        "百分之",
        "下午",
        "2024",
        "30",
        "千克",
        "电话",
        "卡号",
        "13800138000",
        "杭州市",
        "地址",
        "a@b.cn",
        "京A12345",
    ],
]

each_recogniser = pytest.mark.parametrize("recogniser", RECOGNISERS.values(), ids=RECOGNISERS)


@each_recogniser
def test_spans_are_ordered_and_lines_do_not_affect_each_other(recogniser):
    rng = random.Random(0)
    text = "".join(rng.choices(PIECES, k=20_000))
    alone, origin = [], 0
    for line in text.splitlines(keepends=True):
        spans = recogniser.find(line.rstrip("\r\n"))
        alone += [span._replace(start=span.start + origin, end=span.end + origin) for span in spans]
        origin += len(line)
    assert len(alone) > 100
    assert recogniser.find(text) == alone
    position = 0
    for span in alone:
        assert position <= span.start < span.end
        assert span.label in recogniser.labels
        assert text[span.start : span.end] == text[span.start : span.end].strip()
        position = span.end


@each_recogniser
@pytest.mark.parametrize("unit", ["7", "７", "七", "7.", "a", "a.", "a@", " ", ":"])
def test_a_long_run_is_nothing(recogniser, unit):
    """Quadratic work on these would not end."""
    assert recogniser.find(unit * (1_000_000 if unit == "7" else 100_000)) == []


def test_a_megabyte_of_digits_hides_nothing_after_it(tiny):
    digits = "".join(random.Random(0).choices("0123456789", k=1_000_000))
    entities = tiny.ner(f"{digits}，电话13800138000，共3元", schema=["pii", "values"]).entities
    assert [each.text for each in entities] == ["13800138000", "3元"]


@each_recogniser
@pytest.mark.parametrize("unit", ["123 ", "1,", "1年", "13800138000 ", "路1号", "+1 ", "地址北京市"])
def test_calls_grow_in_step_with_a_text_full_of_candidates(recogniser, unit):
    def calls(repeats):
        with cProfile.Profile() as profile:
            recogniser.find(unit * repeats)
        return pstats.Stats(profile).total_calls

    calls(50)  # Loads the tables.
    assert calls(400) <= 4.5 * calls(100)


def test_the_libraries_load_only_when_used():
    code = "import sys, zhtag.tasks.redaction.replacing; print({'cn2an', 'phonenumbers', 'stdnum'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
