import re

import pytest

from zhtag.errors import InputError
from zhtag.rules import RECOGNISERS, Match
from zhtag.tasks.redaction.replacing import Redactor, with_mentions


def redact(text, *names, redactor=None, **options):
    """As if a model had found only the first occurrence of each name."""
    spans = [Match(text.index(name), text.index(name) + len(name), "PER") for name in names]
    spans = with_mentions(text, sorted(spans + RECOGNISERS["pii"].find(text)), **options)
    return (redactor or Redactor()).replace(text, spans)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("label", " 😀[PER]\u200b的电话是[PHONE]，\r\n請找[PER]或[PER] "),
        ("mask", " 😀***\u200b的电话是*************，\r\n請找***或** "),
        ("pseudonym", " 😀[PER_1]\u200b的电话是[PHONE_1]，\r\n請找[PER_1]或[PER_2] "),
    ],
)
def test_only_the_spans_change(mode, expected):
    text = " 😀林晓舟\u200b的电话是138 0013 8000，\r\n請找林曉舟或李四 "
    assert redact(text, "林晓舟", "李四", redactor=Redactor(mode)) == expected


def test_an_unknown_mode_lists_the_known():
    with pytest.raises(InputError, match="label, mask, pseudonym"):
        Redactor("hash")


def test_a_value_keeps_its_pseudonym_across_spellings_and_texts():
    redactor = Redactor("pseudonym")
    texts = (
        "13800138000",
        "13900139000",
        "+86 138-0013-8000",
        "幺三八零零一三八零零零",
        "010-62345678",
        "+86 10 6234 5678",
    )
    assert [redact(text, redactor=redactor)[-2] for text in texts] == list("121133")
    texts = "a.b@example.com", "A.B@Example.com", "ab@example.com"
    assert [redact(text, redactor=redactor)[-2] for text in texts] == list("112")
    assert redact("13900139000", redactor=Redactor("pseudonym")) == "[PHONE_1]"


def test_a_number_found_by_its_cue_is_replaced_everywhere():
    assert redact("电话62345678。62345678，不是623456789") == "电话[PHONE]。[PHONE]，不是623456789"


def test_a_name_is_not_looked_for_inside_words():
    assert redact("Ann说ANN在Annex", "Ann") == "[PER]说[PER]在Annex"
    assert redact("姓王，在王府井", "王") == "姓[PER]，在王府井"


def test_a_name_found_in_part_grows():
    text = "林晓舟来了，林晓舟和赵某某走了"
    spans = [Match(0, 3, "PER"), Match(6, 8, "PER"), Match(10, 11, "PER")]
    assert Redactor().replace(text, with_mentions(text, spans)) == "[PER]来了，[PER]和[PER]走了"


@pytest.mark.parametrize(
    "name", ["赵某某", "趙某", "欧阳某某", "王某甲", "于某", "张**", "李××", "张*明", "刘XX"]
)
def test_veiled_names(name):
    assert redact(f"客户{name}，已退款") == "客户[PER]，已退款"
    assert redact(f"客户{name}，已退款", names=False) == f"客户{name}，已退款"


@pytest.mark.parametrize(
    "text", ["在王某某家", "赵某某一直没还", "到李某家中", "从孙某处借款", "周某名下的车"]
)
def test_a_veiled_name_before_what_may_be_a_measure_word(text):
    assert redact(text) == re.sub(".某+", "[PER]", text)


def test_a_title_stays():
    assert redact("请转告王先生和欧阳女士") == "请转告[PER]先生和[PER]女士"


@pytest.mark.parametrize(
    "text",
    [
        "对于某些人",
        "任何某个",
        "江苏某公司",
        "吉林某大厂",
        "出席某盛典",
        "**中文**",
        "提高某指标",
        "姑苏某家店",
        "长沙某某公司",
    ],
)
def test_what_is_no_veiled_name(text):
    assert redact(text) == text
