from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zhtag import Entry, InputError, Tagger
from zhtag.tasks.keywords.weights import RAREST, weight

NEWS = "董事长曾毓群表示，我们今年已经在匈牙利投资了73.4亿元。曾毓群认为，固态电池比其他电池安全，见https://example.com。"


def texts_of(result):
    return [keyword.text for keyword in result.keywords]


def test_keywords_are_whole_names_and_content_words(tagger):
    found = texts_of(tagger.keywords(NEWS, top=100))
    assert found[0] == "曾毓群" and {"电池", "匈牙利"} <= set(found)
    assert not [
        each for each in found if each in "毓群 表示 我们 今年 已经 其他 73.4亿元 https://example.com"
    ]
    assert texts_of(tagger.keywords(NEWS, top=2)) == found[:2]


def test_spellings_count_together(tagger):
    first, *rest = texts_of(tagger.keywords("電池，电池，电池，the GPU，ｇｐｕ"))
    assert {first, *rest} == {"電池", "GPU"}


def test_a_dictionarys_entries_are_keywords(tagger):
    dictionary = ["已经", Entry("固态电池", label="PART")]
    assert {"已经", "固态电池"} <= set(texts_of(tagger.keywords(NEWS, top=100, dictionary=dictionary)))


def test_rarer_words_weigh_more():
    assert 0 < weight("公司") < weight("电池") < weight("春节联欢晚会") <= weight("星澜稳压阀") == RAREST
    assert weight("5g") and weight("三星") and weight("春节")
    assert not any(
        map(weight, ["因为", "the", "鞋", "2024年", "三百万元", "百分之十", "第三届", "……", "a@b.cn"])
    )


@given(st.lists(st.text("林晓舟在北京大学的aZ09.👍🏽 \n", max_size=40), max_size=3))
def test_keywords_are_ranked_pieces_of_their_own_text(tiny, texts):
    for text, result in zip(texts, tiny.keywords(texts, top=100, dictionary=["北京"]), strict=True):
        scores = [keyword.score for keyword in result.keywords]
        assert scores == sorted(scores, reverse=True)
        assert not scores or sum(score**2 for score in scores) == pytest.approx(1, abs=0.01)
        assert all(each in text for each in texts_of(result))
        assert len(set(texts_of(result))) == len(scores)


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3"])
def test_any_model_gives_keywords_and_chunks(name):
    tagger = Tagger.load(Path(__file__).parents[1] / "data" / name, "cpu", threads=1)
    assert "".join(tagger.split(NEWS, max_characters=6).pieces) == NEWS
    assert "曾毓群" in texts_of(tagger.keywords(NEWS, dictionary=["曾毓群"], dictionary_mode="force"))


def test_a_model_needs_only_a_words_head(tiny):
    def with_only(head):
        manifest = replace(tiny.manifest, heads={head: tiny.manifest.heads[head]})
        return Tagger(replace(tiny.folder, manifest=manifest), tiny.session)

    assert texts_of(with_only("fine").keywords("the GPU，3.5")) == ["GPU"]
    with pytest.raises(InputError, match="words head"):
        with_only("ner").keywords("下雨了")


def test_the_route(server):
    (keyword,) = server.ask("/keywords", text=NEWS, top=1)["keywords"]
    assert keyword["text"] == "曾毓群" and 0 < keyword["score"] < 1
    reply = server.post("/keywords", text=NEWS, top=0)
    assert reply.status_code == 422 and "top" in reply.json()["error"]["message"]
