from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guides import run_guide
from promises import INVISIBLE, check_words
from zhtag import InputError

TEXTS = st.lists(
    st.sampled_from(
        [*'他说北京的。！？…，“”"（）《》.!? \n\u200b', "Mr", "go", "3.5", "a.cn/?x", "👍🏽", "é"]
    ),
    max_size=40,
).map("".join)


@pytest.mark.parametrize(
    "marked",
    [
        "下雨了。|他没来！|为什么？！|不知道",
        "他说：“下雨了。我不去。”|她没动。",
        '他说:"下雨了。"|她没动。|"走吧。"|门开了。',
        "她問：「他說『不去！』嗎？」|沒有人回答。",
        "“走吧！”他说。|“好！”，她答应了。",
        "他大喊“救命！”跑了出去。|传来“站住！”的喊声。",
        "没有开头的引号。”|下一句。",
        "“没有结尾的引号。|下一句。",
        "你看过《你好！李焕英》吗？|看过（真的！）很多遍。|（完。）|再见。",
        "我……我不知道。|他说：“算了……”|天黑了……| 雨停了。",
        "圆周率是3.14，版本是v1.2.3。|见https://example.com/a?b=1.5!c，或a.b@example.com。|好。",
        'Mr. J. Smith left the U.S. in Jan. 2020.| He said "Go home."| Why?| See e.g. Fig. 2.',
        "It works.|他说好。|真的?|是的!|如果a!=b就停。",
        "1. 总则|\r\n\r\n  二.范围|\n1.2. Scope is wide.| 2. Next",
        "乔治.布什来了。|他走了。",
        "结果表明,误差小于0.5.|该方法有效.",
        "太好了！👍🏽|明天见。[1]|★再见。",
    ],
)
def test_sentences(tiny, marked):
    assert tiny.split(marked.replace("|", "")).pieces == [each.strip() for each in marked.split("|")]


def test_a_long_quotation_is_cut_into_its_sentences(tiny):
    assert tiny.split("“" + "今天下雨了。" * 30 + "”").pieces[-2:] == ["今天下雨了。", "今天下雨了。”"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("一二。三四。\n五六。七八。", {"max_characters": 7}, ["一二。三四。", "五六。七八。"]),
        ("一二。三四。五六。", {"max_characters": 6, "overlap": 3}, ["一二。三四。", "三四。五六。"]),
        ("一二。三四。五六七八。", {"max_characters": 6, "overlap": 3}, ["一二。三四。", "五六七八。"]),
        ("下雨了，他没有带雨伞。", {"max_characters": 9}, ["下雨了，", "他没有带雨伞。"]),
        ("“下雨了。走吧，快点。”", {"max_characters": 9}, ["“下雨了。", "走吧，快点。”"]),
        ("图书馆博物馆体育场", {"max_characters": 5}, ["图书馆", "博物馆", "体育场"]),
        ("read the manual", {"max_characters": 11}, ["read the", "manual"]),
        ("abcdefg", {"max_characters": 3}, ["abc", "def", "g"]),
        ("👍🏽👍🏽", {"max_characters": 1}, ["👍🏽", "👍🏽"]),
        ("一。二。", {"max_characters": 10**30}, ["一。二。"]),
    ],
)
def test_chunks(tagger, text, options, expected):
    assert tagger.split(text, **options).pieces == expected


@given(st.lists(TEXTS, max_size=3))
def test_sentences_are_slices_that_lose_nothing(tiny, texts):
    for text, result in zip(texts, tiny.split(texts), strict=True):
        check_words(text, result.pieces, result.spans, spaces_allowed=True)
        assert result == tiny.split(text)


@given(st.lists(TEXTS, max_size=3), st.integers(2, 30), st.floats(0, 0.5))
def test_chunks_keep_their_limits_and_lose_nothing(tiny, texts, limit, share):
    options = {"max_characters": limit, "overlap": int(limit * share)}
    for text, result in zip(texts, tiny.split(texts, **options), strict=True):
        assert result == tiny.split(text, **options)
        assert result.pieces == [text[start:end] for start, end in result.spans]
        assert all(0 < len(piece) <= limit for piece in result.pieces)
        for (start, end), (next_start, next_end) in pairwise(result.spans):
            assert start < next_start and end < next_end and end - next_start <= options["overlap"]
        for (_, end), (start, _) in pairwise([(0, 0), *result.spans, (len(text), 0)]):
            assert INVISIBLE.fullmatch(text[end:start])
        for start, end in tiny.split(text).spans:
            assert end - start > limit or any(low <= start and end <= high for low, high in result.spans)


@pytest.mark.parametrize(
    "options",
    [{"max_characters": 0}, {"max_characters": "9"}, {"overlap": 1}, {"max_characters": 9, "overlap": 5}],
)
def test_bad_options_are_named(tiny, server, options):
    name = list(options)[-1]
    with pytest.raises(InputError, match=name):
        tiny.split("下雨了", **options)
    reply = server.post("/split", text="下雨了", **options)
    assert reply.status_code == 422 and name in reply.json()["error"]["message"]


def test_the_route_counts_utf16(server):
    assert server.ask("/split", texts=["𠮷野家。好！", ""], offsets="utf16")["results"] == [
        {"pieces": ["𠮷野家。", "好！"], "spans": [[0, 5], [5, 7]]},
        {"pieces": [], "spans": []},
    ]


def test_the_guide_runs_on_langchain():
    pytest.importorskip("langchain_text_splitters")
    splitter = run_guide("splitting.md", "With LangChain")["ChineseSplitter"](chunk_size=8, chunk_overlap=4)
    documents = splitter.create_documents(["下雨了。他没来！我走了。"], [{"page": 3}])
    assert [each.page_content for each in documents] == ["下雨了。他没来！", "他没来！我走了。"]
    assert documents[1].metadata == {"page": 3}
