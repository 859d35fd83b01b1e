from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import Entry, NotAWord, Tagger
from zhtag.text.lexicon import LONGEST_WORD, Lexicon


@pytest.mark.parametrize(
    ("text", "dictionary", "expected"),
    [
        ("北京市海淀区人民检察院买了一批羽绒服", None, "北京 海淀 人民 检察院 羽绒 羽绒服 服"),
        ("出售Nova12Ultra一台，3.5折", None, "Nova 12 Ultra Nova12Ultra 3.5"),
        ("见https://example.com/QX350", None, "example QX350 QX 350 https://example.com/QX350"),
        ("这是便携咖啡机器", ["便携咖啡机器"], "便携咖啡机器 咖啡 机器"),
        ("青禾云仓储上线了", ["青禾云", "青禾", "云仓储"], "青禾云 青禾 云仓储"),
    ],
)
def test_an_index_has_the_words_within_words(tagger, text, dictionary, expected):
    assert set(expected.split()) <= set(
        tagger.segment(text, granularity="index", dictionary=dictionary).words
    )


def test_a_lexicon_gives_its_words_inside_other_words(tiny):
    listed = ["北京", "大学", "京大学"]
    rows = np.zeros((len(listed), LONGEST_WORD), np.int32)
    for row, word in zip(rows, listed, strict=True):
        row[: len(word)] = tiny.folder.character_ids[list(map(ord, word))]
    lexicon = Lexicon.build(rows, np.ones(len(listed), np.uint16), np.zeros(0, np.intp))
    tagger = Tagger(replace(tiny.folder, lexicon=lexicon), tiny.session)
    texts, entries = ["😀 a 北京大學林晓舟", "", "在\u200b 北京大学"], ["北京大学", "林晓舟"]

    def index(*rules):
        return [
            set(each.terms)
            for each in tagger.segment(texts, granularity="index", dictionary=[*entries, *rules], terms=True)
        ]

    first, empty, last = index()
    assert first & last >= {"北京大学", "北京", "大学", "京大学", "北"}
    assert not empty
    assert "大学" not in index(NotAWord("大学"))[2]


@given(
    st.text("林晓舟在北京大学aZ09.👍🏽 \n", max_size=60),
    st.sampled_from([None, ["北京大", Entry("晓舟", "zz", "X")]]),
)
def test_an_index_is_ordered_and_holds_every_other_cut(tiny, text, dictionary):
    result = tiny.segment(text, granularity="index", dictionary=dictionary, pos=True, terms=True)
    assert result.spans == sorted(set(result.spans))
    assert result.words == [text[start:end] for start, end in result.spans]
    assert all(word == word.strip() and "\n" not in word for word in result.words)
    assert len(result.pos) == len(result.terms) == len(result.words)
    search = tiny.segment(text, granularity="search", dictionary=dictionary, pos=True)
    assert set(zip(search.spans, search.pos, strict=True)) <= set(zip(result.spans, result.pos, strict=True))
    assert set(tiny.segment(text).spans) <= set(result.spans)
    assert {(each.start, each.end) for each in tiny.ner(text, dictionary=dictionary).entities} <= set(
        result.spans
    )


def test_terms_fold_width_case_and_script(tiny):
    words = ["ＩＰＨＯＮＥ", "臺北", "⻓\u200b沙", "Maple\u3000 Grid"]
    first, empty, second = tiny.segment([" ".join(words), "", "GPU"], dictionary=words, terms=True)
    assert (first.terms, empty.terms, second.terms) == (["iphone", "台北", "长沙", "maple grid"], [], ["gpu"])
    assert tiny.analyze("GPU", terms=True).terms == ["gpu"]
    assert tiny.analyze("GPU").terms is tiny.segment("GPU").terms is None


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("如何申请退货运费险", "运费险 退货运费"),
        ("二甲双胍缓释片的用法用量", "缓释片 二甲双胍"),
        ("华为Mate60Pro支持卫星通话", "Mate60 mate60pro 华为mate"),
        ("滙豐銀行帳號被凍結，請聯絡衞生署", "账号 卫生署 汇丰"),
        ("2024年度报告：罚款20万元", "2024年 万元 20万"),
        ("白色T恤v3.5版", "T恤 3.5"),
    ],
)
def test_an_index_has_a_querys_terms(tagger, text, queries):
    index = set(tagger.segment(text, granularity="index", terms=True).terms)
    for query in tagger.segment(queries.split(), granularity="query", terms=True):
        assert query.terms and set(query.terms) <= index


def test_an_index_lacks_a_listed_word_that_cuts_a_word(tagger):
    assert "和服" not in tagger.segment("我们提供产品和服务", granularity="index").words
    assert tagger.segment("和服", granularity="query").words == ["和服"]


def test_a_query_keeps_entries_and_drops_punctuation(tiny):
    result = tiny.segment(["“青禾X1”，QX3.5？", "，", ""], granularity="query", dictionary=["青禾x1"])
    assert [each.words for each in result] == [["青禾X1", "QX", "3.5"], [], []]


@given(
    st.text("林晓舟在北京大学衞aZ09.，👍🏽 \n", max_size=40),
    st.sampled_from([None, ["北京大", NotAWord("大学")]]),
)
def test_a_query_finds_itself_and_loses_no_letter(tagger, tiny, text, dictionary):
    for model in (tagger, tiny):
        query = model.segment(text, granularity="query", dictionary=dictionary)
        assert all(one[1] <= other[0] for one, other in pairwise(query.spans))
        assert list(filter(str.isalnum, "".join(query.words))) == list(filter(str.isalnum, text))
        assert set(query.spans) <= set(model.segment(text, granularity="index", dictionary=dictionary).spans)
