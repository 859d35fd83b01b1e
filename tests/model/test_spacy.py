import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guides import run_guide
from zhtag import InputError

spacy = pytest.importorskip("spacy")

PART = {"text": "星澜稳压阀", "label": "PART"}


def pipeline(tokenizer, component):
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "zhtag.Tokenizer.v1", **tokenizer}}})
    nlp.add_pipe("zhtag_entities", config=component)
    return nlp


def entities_of(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


@pytest.fixture(scope="module")
def tiny_nlp(tiny):
    model = str(tiny.folder.path)
    return pipeline({"model": model, "pos": True}, {"model": model})


def test_the_guide_runs_on_spacy():
    names = run_guide("spacy.md", "With spaCy")
    assert ("北京", "ns") in names["words"]
    assert names["entities"] == [("北京", "LOC"), ("35元", "MONEY")]
    place, money = names["doc"].ents
    assert 0 < place._.zhtag_score <= 1 and money._.zhtag_value == "35 CNY"


@given(st.text("林晓舟在北京大学aZ09.👍🏽  \n\u200b\u3000", max_size=40))
def test_a_doc_has_the_text_and_every_entity(tiny, tiny_nlp, text):
    expected = [(each.start, each.end, each.label) for each in tiny.ner(text).entities]
    for doc in (tiny_nlp(text), *tiny_nlp.pipe([text])):
        assert doc.text == text
        assert [(each.start_char, each.end_char, each.label_) for each in doc.ents] == expected


def test_a_saved_pipeline_loads_with_no_import_of_zhtag(tmp_path):
    nlp = pipeline({"granularity": "coarse", "dictionary": ["买了"]}, {"dictionary": [PART]})
    nlp.to_disk(tmp_path)
    text = "他在北京买了星澜稳压阀"
    program = (
        "import sys; sys.modules['torch'] = None;"  # spaCy would spend seconds importing it.
        f"import json, spacy; doc = spacy.load({str(tmp_path)!r})({text!a});"
        "print(json.dumps([[token.text for token in doc], [entity.label_ for entity in doc.ents]]))"
    )
    words, labels = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert words == [token.text for token in nlp(text)] and "买了" in words
    assert labels == ["LOC", "PART"]
    assert entities_of(pickle.loads(pickle.dumps(nlp.get_pipe("zhtag_entities")))(nlp.make_doc(text))) == [
        ("北京", "LOC"),
        ("星澜稳压阀", "PART"),
    ]


def test_the_component_splits_tokens_and_keeps_what_was_there():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "北京"}])
    nlp.add_pipe("zhtag_entities", config={"dictionary": [PART]})
    doc = nlp("他在 北京 工作 ! 买星澜稳压阀了")
    assert entities_of(doc) == [("北京", "CITY"), ("星澜稳压阀", "PART")]
    assert [sentence.text for sentence in doc.sents] == ["他在 北京 工作 !", "买星澜稳压阀了"]


@pytest.mark.parametrize(
    ("tokenizer", "component", "message"),
    [
        ({"granularity": "index"}, {}, "fine, coarse"),
        ({}, {"schemas": ["people"]}, "ner_fine"),
        ({}, {"dictionary": [{"word": "北京"}]}, "has a text"),
    ],
)
def test_a_bad_option_fails_at_once(tokenizer, component, message):
    with pytest.raises(InputError, match=message):
        pipeline(tokenizer, component)


def test_the_guide_runs_on_presidio():
    pytest.importorskip("presidio_analyzer")
    analyze = run_guide("spacy.md", "With Presidio")["analyzer"].analyze
    text = "王小明的电话是13800138000"
    found = {each.entity_type: text[each.start : each.end] for each in analyze(text, "zh")}
    assert found == {"PERSON": "王小明", "PHONE_NUMBER": "13800138000"}
    assert [each.entity_type for each in analyze(text, "zh", entities=["PERSON"])] == ["PERSON"]
