import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import Dictionary, Entry, NotAWord, Split
from zhtag.rules.dictionary import find_matches
from zhtag.text.document import encode


@pytest.mark.parametrize(
    ("text", "entry", "word"),
    [
        ("新的ＧＰＵ伺服器到了", "gpu伺服器", "ＧＰＵ伺服器"),
        ("雲杉數據湖上線", "云杉数据湖", "雲杉數據湖"),
        ("云杉数据湖上线", "雲杉數據湖", "云杉数据湖"),
        ("用MAPLE \u3000grid吧", " Maple Grid ", "MAPLE \u3000grid"),
        ("他从⻓沙来", "长沙", "⻓沙"),
        ("请安娜•贝尔曼来", "安娜·贝尔曼", "安娜•贝尔曼"),
        ("云杉\u200b数据湖", "云杉数据湖", "云杉\u200b数据湖"),
        ("甲" * 8190 + "星澜稳压阀门", "星澜稳压阀", "星澜稳压阀"),
    ],
    ids=range(8),
)
def test_entries_match_across_width_case_and_script(tiny, text, entry, word):
    result = tiny.analyze(text, dictionary=[Entry(entry, "zz", "THING")])
    assert result.pos[result.words.index(word)] == "zz"
    assert [(each.text, each.score) for each in result.entities if each.label == "THING"] == [(word, 1)]


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("靐的", "龘的"),
        ("training", "rain"),
        ("2.5升", "5升"),
        ("Maple\nGrid", "Maple Grid"),
        ("好👍🏽", "好👍"),
        ("a@b.cn", "cn"),
    ],
)
def test_entries_do_not_match_parts_or_lookalikes(tiny, text, entry):
    assert tiny.analyze(text, dictionary=[Entry(entry, label="THING")]) == tiny.analyze(text)


def test_the_first_then_the_longest_match_wins(tiny):
    entries = ["禾云仓储中心", "青禾", "青禾云", "仓储"]
    assert tiny.segment("青禾云仓储中心", dictionary=entries).words[:2] == ["青禾云", "仓储"]
    assert "VPN网关" in tiny.segment("查QRTX VPN网关", dictionary=["QRTX V", "VPN网关"]).words


def test_by_default_an_entry_is_passed_over_only_if_both_ends_break_words(tagger):
    assert tagger.segment("他从小学习钢琴", dictionary=["小学"]).words == ["他", "从小", "学习", "钢琴"]
    assert "小学习" in tagger.segment("他从小学习钢琴", dictionary=["小学习"]).words
    assert (
        "小学习" not in tagger.segment("他从小学习钢琴", dictionary=["小学习"], dictionary_mode="soft").words
    )


@pytest.mark.parametrize(
    ("regional", "usual"),
    [("衞生署", "卫生署"), ("敍述", "叙述"), ("帳號", "账号"), ("看著", "看着"), ("屋簷", "屋檐")],
)
def test_regional_forms_meet_the_mainlands(tiny, regional, usual):
    for text, entry in ((regional, usual), (usual, regional)):
        result = tiny.segment(text, dictionary=[entry], terms=True)
        assert (result.words, result.terms) == ([text], [usual])


@pytest.mark.parametrize("word", ["著名", "显著", "著作", "帐篷", "蚊帐", "什么"])
def test_a_mainland_word_is_its_own_term(tiny, word):
    assert tiny.segment(word, dictionary=[word], terms=True).terms == [word]


def test_a_soft_entry_joins_words_but_breaks_none(tagger):
    texts, entries = ["他从小学习钢琴", "云杉数据湖今天上线"], ["小学", "云杉数据湖"]
    assert "小学" in tagger.segment(texts[0], dictionary=entries, dictionary_mode="force").words
    learning, lake = tagger.segment(texts, dictionary=entries, dictionary_mode="soft")
    assert learning.words == ["他", "从小", "学习", "钢琴"]
    assert lake.words[0] == "云杉数据湖"


@given(
    st.text("甲乙丙", min_size=1, max_size=30),
    st.lists(st.sets(st.text("甲乙丙", min_size=1, max_size=4)), max_size=2),
    st.randoms(),
)
def test_matches_are_those_of_a_plain_search(tiny, text, dictionaries, random):
    open_edges = np.array([random.random() < 0.8 for _ in range(len(text) + 1)])
    expected, taken = [], set()
    for words in dictionaries:
        for start in range(len(text)):
            ends = [start + len(word) for word in words if text.startswith(word, start)]
            ends = [
                end for end in ends if open_edges[[start, end]].all() and taken.isdisjoint(range(start, end))
            ]
            if ends:
                expected.append((start, max(ends)))
                taken.update(range(start, max(ends)))
    found = find_matches(
        list(map(Dictionary, dictionaries)), encode([text], tiny.folder.character_ids), open_edges, 2
    )
    assert list(zip(found.starts, found.ends, strict=True)) == sorted(expected)
    assert [entry.text for entry in found.entries] == [text[start:end] for start, end in sorted(expected)]


def test_entries_inside_each_other_do_not_multiply_the_results(tiny):
    laughs = Dictionary("哈" * size for size in range(1, 101))
    assert tiny.segment("哈" * 2050, dictionary=laughs).words == ["哈" * 100] * 20 + ["哈" * 50]
    assert len(tiny.segment("哈" * 2050, granularity="index", dictionary=laughs).words) < 2050 * 6


def test_a_split_is_forced_only_where_all_its_parts_stand(tiny):
    split = Split((Entry("春天", None, "SEASON"), Entry("的"), Entry("花开", "zz")))
    result = tiny.analyze("春天的花开", dictionary=[split])
    assert (result.words, result.pos[2]) == (["春天", "的", "花开"], "zz")
    assert (result.entities[0].text, result.entities[0].label) == ("春天", "SEASON")
    assert tiny.analyze("春天的花", dictionary=[split]) == tiny.analyze("春天的花")
    assert tiny.segment("QX350", dictionary=[Split((Entry("QX"), Entry("350")))]).words == ["QX350"]


def test_spaces_between_chinese_characters_force_a_split(tiny):
    assert tiny.segment("春天的花", dictionary=["春 天的 花"]).words == ["春", "天的", "花"]
    assert tiny.segment("春 天的 花", dictionary=["春 天的 花"]).words == ["春 天的 花"]
    assert tiny.segment("春天的花", dictionary=["春 天的 花", "春天的花"]).words == ["春天的花"]


def test_a_non_word_is_cut_but_may_be_part_of_a_word(tagger):
    rules = ["问题", NotAWord("问题"), NotAWord("图书"), NotAWord("GPU")]
    words = tagger.segment("图书馆的GPU有问题", dictionary=rules).words
    assert words == ["图书馆", "的", "GPU", "有", "问", "题"]
    assert {"图书", "问题"}.isdisjoint(
        tagger.segment("图书馆有问题", granularity="index", dictionary=rules).words
    )


@pytest.mark.parametrize("word", ["南京", "大学"])
def test_a_labelled_entry_leaves_no_fragment_of_the_models_entity(tagger, word):
    entities = tagger.ner("他考上了南京大学", dictionary=[Entry(word, label="X")]).entities
    assert [(each.text, each.label) for each in entities] == [(word, "X")]


def test_a_dictionary_pickles(tiny):
    dictionary = Dictionary(["云杉数据湖", "上 线", NotAWord("今天")])
    copy = pickle.loads(pickle.dumps(dictionary))
    assert tiny.segment("云杉数据湖上线", dictionary=copy).words == ["云杉数据湖", "上", "线"]
    assert len(copy) == 3
