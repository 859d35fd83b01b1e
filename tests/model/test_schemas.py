"""Several schemas at once."""

from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from promises import check_entities, check_words
from zhtag import Entry, InputError, Tagger
from zhtag.rules import Match
from zhtag.tasks.entities.overlaps import to_units
from zhtag.tasks.entities.task import Ner
from zhtag.text.document import encode

PHONE = "13800138000"
ADDRESS = "浙江省杭州市西湖区示例路88号"
TEXTS = st.lists(
    st.sampled_from(
        [*"林晓舟在𠮷，a1 \n\u200b\u0301", PHONE, ADDRESS, "3月5日", "3.5万元", "赵某某", "a@b.cn"]
    ),
    max_size=14,
).map("".join)


def named(result):
    return [(entity.text, entity.label) for entity in result.entities]


def test_only_an_entity_with_a_value_has_the_key(tiny):
    date, money = tiny.ner("他3月5日付了3.5万元", schema="values").entities
    assert (date.value, money.value) == (None, "35000 CNY")
    assert "value" not in asdict(date)
    assert asdict(money)["value"] == "35000 CNY"


def test_the_dictionary_comes_first_then_pii_then_values_then_heads(tiny):
    text = f"请寄到{ADDRESS}，付15%"
    found = named(tiny.ner(text, schema=["ner_fine", "values", "pii"]))
    assert {(ADDRESS, "ADDRESS"), ("15%", "PERCENT")} <= set(found)
    found = named(tiny.ner(text, schema=["values", "pii"], dictionary=[Entry("杭州", label="CITY")]))
    assert ("杭州", "CITY") in found
    assert (ADDRESS, "ADDRESS") not in found
    for first, second in (["ner", "ner_fine"], ["ner_fine", "ner"]):
        assert set(named(tiny.ner(text, schema=first))) <= set(named(tiny.ner(text, schema=[first, second])))


def test_a_head_takes_the_place_of_a_recogniser(tiny):
    heads = {"values" if name == "ner" else name: head for name, head in tiny.manifest.heads.items()}
    folder = replace(tiny.folder, manifest=replace(tiny.manifest, heads=heads))
    renamed = Tagger(folder, tiny.session)
    assert renamed.schemas["values"] == ["PER", "LOC", "ORG"]
    assert renamed.prepare(["15%"], Ner(schema="values")).heads == ["values"]
    assert tiny.prepare(["15%"], Ner(schema="values")).waiting == []


@pytest.mark.parametrize(
    ("text", "matches", "greedy", "expected"),
    [
        ("10:00-12:00", [(0, 5), (6, 11)], False, [(0, 5, "v"), (6, 11, "v")]),
        ("3-5天", [(2, 4)], False, [(0, 4, None)]),
        ("a.com/2024", [(6, 10)], False, []),
        ("a.com/1/2", [(6, 7), (8, 9)], True, [(0, 9, None)]),
    ],
)
def test_a_match_never_ends_inside_an_atom(tiny, text, matches, greedy, expected):
    document = encode([text], tiny.folder.character_ids)
    spans = to_units([Match(*each, "X", 1, "v") for each in matches], document, document.edges, greedy=greedy)
    assert [(span.start, span.end, span.value) for span in spans] == expected


@given(TEXTS)
def test_a_list_of_schemas_keeps_the_promises(tiny, text):
    result = tiny.analyze(text, schema=["ner", "pii", "values"])
    check_words(text, result.words, result.spans)
    check_entities(text, result.entities)
    assert {edge for each in result.entities for edge in (each.start, each.end)} <= {
        edge for span in result.spans for edge in span
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schema": ["pii", "nope"]}, "ner, ner_fine, pii, values"),
        ({"schema": []}, "one or more"),
        ({"schema": 5}, "one or more"),
        ({"min_score": 2}, "from 0 to 1"),
        ({"dictionary_mode": "hard"}, "auto, force, soft"),
    ],
)
def test_what_is_unknown_is_refused_with_what_is_known(tiny, options, message):
    with pytest.raises(InputError, match=message):
        tiny.ner("北京", **options)
