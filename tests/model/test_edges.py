"""Where words and entities may end. Most of it must hold even when the model's answers are noise."""

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from zhtag.tasks.entities.decoding import best_entities
from zhtag.text.document import encode
from zhtag.text.schemes import bio

MARK = regex.compile(r"[\p{P}\p{S}]")


def decoded(tiny, marked, label="ORG"):
    """What remains of the entities of a model that believes in those between bars."""
    pieces = marked.split("|")
    tags = [
        (2 if at else 1) * (index % 2)
        for index, piece in enumerate(pieces)
        for at in range(len(piece.replace(" ", "")))
    ]
    logits = np.array([[4, -4, 0], [0, 6, -4], [0, -2, 6]], np.float32)[tags]
    text = "".join(pieces)
    document = encode([text], tiny.folder.character_ids)
    given_logits, given_edges = logits.copy(), document.edges.copy()
    spans = best_entities(logits, document.edges, bio(["O", f"B-{label}", f"I-{label}"]), document)
    assert np.array_equal(logits, given_logits) and np.array_equal(document.edges, given_edges)
    return [text[document.starts[span.start] : document.ends[span.end - 1]] for span in spans]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("|远帆（上海）公司|", ["远帆（上海）公司"]),
        ("|远帆科技（上海|）说", ["远帆科技（上海）"]),
        ("|远帆科技公司（以下|简称）", ["远帆科技公司"]),
        ("与《|青禾日报》社|", ["《青禾日报》社"]),
        ("与|《||青禾日报》社|", ["《青禾日报》社"]),
        ("读|《青禾|》", ["《青禾》"]),
        ("称|“远帆|”", ["远帆"]),
        ("称|“远帆”|", ["远帆"]),
        ('称|"远帆|', ["远帆"]),
        ("|……远帆，、|", ["远帆"]),
        ("|🎉远帆·|", ["远帆"]),
        ("|（）|", []),
        ("|安娜·贝尔曼|和|赵××|和|Disney+|", ["安娜·贝尔曼", "赵××", "Disney+"]),
        ("|McDonald’s|", ["McDonald’s"]),
        ("这个|offer|的|Schedule|要|ＳＵＢＭＩＴ|，|follow up|，|check-in|", []),
        (
            "|Apple|和|google|和|WHO|和|General Motors|和|Bank of China|",
            ["Apple", "google", "WHO", "General Motors", "Bank of China"],
        ),
        ("|at Microsoft today|", ["Microsoft"]),
    ],
)
def test_faulty_entities_are_mended_or_dropped(tiny, marked, expected):
    assert decoded(tiny, marked) == expected


def test_a_users_own_type_may_be_an_english_word(tiny):
    assert decoded(tiny, "服用|aspirin|", "DRUG") == ["aspirin"]


@given(st.text("远帆科技上海（）《》“”，。、…🎉 a", max_size=60), st.sampled_from(["ner", "ner_fine"]))
def test_no_entity_holds_half_a_pair_or_a_stray_mark(tiny, text, schema):
    for entity in tiny.ner(text, schema=schema).entities:
        assert all(entity.text.count(a) == entity.text.count(b) for a, b in ("（）", "《》", "“”"))
        assert not {entity.text[0], entity.text[-1]} & set("，。、…🎉")


def test_an_entitys_edge_makes_no_non_word(tagger):
    assert "运会" not in tagger.analyze("巴黎奥运会开幕了").words


@given(st.text("巴黎奥运会开幕了林晓舟北京大学，a1 ", max_size=60))
def test_analysis_never_stretches_an_entity(tiny, text):
    schema = ["ner_fine"]
    assert all(
        each in tiny.ner(text, schema=schema).entities for each in tiny.analyze(text, schema=schema).entities
    )


def test_an_entity_cuts_a_word_where_a_word_is_left(tagger):
    text = "卫生部长昨天会见了记者"
    assert [each.text for each in tagger.analyze(text).entities] == ["卫生部"]


def test_countries_named_by_one_character_stay_apart(tagger):
    text = "他在访华期间谈到了中美关系"
    assert [each.text for each in tagger.analyze(text).entities] == ["华", "中", "美"]


@given(st.text("唉蓝色re....//-·，！…✅→￥（", max_size=40))
def test_marks_neither_cling_to_words_nor_get_their_part_of_speech(tiny, text):
    result = tiny.segment(text, pos=True)
    for word, pos in zip(result.words, result.pos, strict=True):
        if MARK.match(word) or MARK.match(word[-1]):
            assert (MARK.sub("", word), pos) == ("", "w")


def test_marks_that_belong_to_a_word_may_stay(tagger):
    words = tagger.segment("作家安娜·贝尔曼说，二○○一年增长了21.9%。", granularity="coarse").words
    assert {"安娜·贝尔曼", "21.9%", "。"} <= set(words)
    assert "○" not in words


def test_a_keycap_is_an_emoji(tiny):
    result = tiny.segment("第1\ufe0f\u20e3站", pos=True)
    assert (result.words[1], result.pos[1]) == ("1\ufe0f\u20e3", "w")


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("他从⻓沙坐⻋去⻄安吃⻥和⽶饭", "他从长沙坐车去西安吃鱼和米饭"),
        *(
            (f"作家乔治{dot}W{dot}贝尔曼和安娜{dot}林到访", "作家乔治·W·贝尔曼和安娜·林到访")
            for dot in "．.•・‧"
        ),
    ],
)
def test_other_spellings_are_read_as_the_usual_one(tiny, text, usual):
    result, expected = tiny.analyze(text), tiny.analyze(usual)
    assert (result.spans, result.pos) == (expected.spans, expected.pos)
    assert [(each.start, each.score) for each in result.entities] == [
        (each.start, each.score) for each in expected.entities
    ]
    assert "".join(result.words) == text
