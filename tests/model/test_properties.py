"""The promises, on arbitrary Unicode and a model whose answers are noise."""

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promises import check_entities, check_words
from zhtag import Entry, InputError
from zhtag.tasks.words import Segment

PIECES = [
    *"林晓舟在北京。，aZ09.:-'@/ \t\n\r\u3000\u200b\u200d\u0301\ufe0f\u20e3\u0600\x00🇨🇳👍🏽👩ᄒ\u1161क\u094dः𠮷"
]
TEXTS = st.lists(
    st.sampled_from([*PIECES, "http://", "a@b.cn"]) | st.characters(codec="utf-8"), max_size=90
).map("".join)
TEXTS |= st.text(st.sampled_from(PIECES), max_size=90)


@settings(max_examples=500)
@given(TEXTS)
def test_results_are_exact(tiny, text):
    result = tiny.analyze(text, schema="ner_fine")
    check_words(text, result.words, result.spans)
    check_entities(text, result.entities)
    assert len(result.pos) == len(result.words)
    assert {entity.start for entity in result.entities} <= {start for start, _ in result.spans}
    assert {entity.end for entity in result.entities} <= {end for _, end in result.spans}


@given(st.lists(TEXTS, max_size=5))
def test_a_list_gives_what_each_text_does_alone(tiny, texts):
    assert tiny.segment(texts, pos=True, tags=True, offsets="utf16") == [
        tiny.segment(text, pos=True, tags=True, offsets="utf16") for text in texts
    ]


@given(TEXTS)
def test_utf16_offsets_slice_utf16(tiny, text):
    units, result = text.encode("utf-16-le"), tiny.analyze(text, offsets="utf16")
    spans = result.spans + [(entity.start, entity.end) for entity in result.entities]
    pieces = result.words + [entity.text for entity in result.entities]
    assert [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans] == pieces
    assert len(tiny.ner(text, offsets="utf16", tags=True).tags) == len(units) // 2


@given(TEXTS)
def test_search_is_both_granularities_in_order(tiny, text):
    fine, coarse, search = (
        tiny.segment(text, granularity=each, pos=True) for each in ("fine", "coarse", "search")
    )
    both = {pair for each in (fine, coarse) for pair in zip(each.spans, each.pos, strict=True)}
    assert list(zip(search.spans, search.pos, strict=True)) == sorted(both)


@settings(max_examples=200)
@given(TEXTS, st.data(), st.sampled_from(["force", "soft"]))
def test_a_dictionary_keeps_the_promises_in_any_order(tiny, text, data, mode):
    places = data.draw(
        st.lists(st.tuples(st.integers(0, len(text)), st.integers(1, 5), st.sampled_from([None, "X", "Y"])))
    )
    entries = [Entry(text[at : at + size], None, label) for at, size, label in places]
    entries = [
        each
        for each in entries
        if each.text.isprintable() and any(map(str.isalnum, each.text.replace("\u3164", "")))
    ]
    result = tiny.analyze(text, dictionary=entries, dictionary_mode=mode)
    check_words(text, result.words, result.spans, spaces_allowed=True)
    check_entities(text, result.entities)
    assert {entity.start for entity in result.entities} <= {start for start, _ in result.spans}
    assert result == tiny.analyze(text, dictionary=entries[::-1], dictionary_mode=mode)


@settings(max_examples=200)
@given(st.lists(TEXTS | st.text('a"\\\x01\x1a\x7fé\t', max_size=20), max_size=4))
def test_the_cores_json_is_that_of_the_results(tiny, texts):
    task = Segment(dictionary=["a\ta"], dictionary_mode="force")
    for many in {True, len(texts) != 1}:
        job = tiny.infer(texts, task)
        expected = orjson.dumps(task.reply(task.answer(tiny.model, job), many))
        assert orjson.loads(task.json(tiny.model, job, many)) == orjson.loads(expected)


@pytest.mark.parametrize(
    "text",
    ["\0" * 500, "甲\0乙", "a" + "\u0301" * 20_000, "🇨🇳" * 3000, "👩\u200d" * 3000, "-" * 3000, "\U0010ffff"],
    ids=["NULs", "a NUL", "marks", "flags", "joiners", "links", "the last code point"],
)
def test_odd_texts_keep_the_promises(tiny, text):
    result = tiny.analyze(text, dictionary=["甲乙"])
    assert result.words == [text[start:end] for start, end in result.spans]
    assert "".join(result.words).replace("\0", "") == text.replace("\0", "")


@pytest.mark.parametrize("text", ["\ud800", "被截断\ud83d了", "a.\udfff"])
def test_a_lone_surrogate_is_refused(tiny, text):
    with pytest.raises(InputError, match="lone surrogate"):
        tiny.segment(["下雨", text])
