import json

import pytest

from zhtag import Tagger
from zhtag.tasks.results import Entity
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data import teaching
from zhtag_export.data.teaching import filled_spans, most_unsure, teaching_spans

PLAIN = ["今天的天气真的很好。", "我们明天再说这件事吧。", "请把这本书放在桌子上。"]
NAMED = ["林晓舟搬到了成都。", "赫图岚迪宣布收购鹿渚谷。", "昨天他从杭州飞到北京。"]


def test_a_doubtful_entity_takes_in_the_letters_beside_it_but_no_sure_one():
    text = "去，青藏高原上北京大学 New York"
    found = [(2, 5, 0.4), (7, 9, 0.9), (9, 10, 0.2), (12, 20, 0.5)]
    spans = teaching_spans(text, [Entity(text[a:b], "LOC", a, b, score) for a, b, score in found])
    assert [(text[a:b], label) for a, b, label in spans] == [
        ("去", "doubtful"),
        ("青藏高原上", "doubtful"),
        ("北京", "LOC"),
        ("大学", "doubtful"),
        ("New", "doubtful"),
        ("York", "doubtful"),
    ]


def test_the_student_is_most_unsure_of_made_up_names():
    assert most_unsure(Tagger.load("fast", "cpu"), "ner", [*PLAIN, NAMED[1], "\u200b" * 6], 1) == [NAMED[1]]


def test_teaching_goes_on_where_it_stopped_and_gives_a_file_to_train_on(zhtag, tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "_ROUND", 2)
    text, out = tmp_path / "text.txt", tmp_path / "taught.jsonl"
    text.write_text("\n".join(["".join(PLAIN), *NAMED, NAMED[0], "短句"]), "utf-8")
    command = "teach", text, "--teacher", "fast", "--share", 1, "--out", out
    zhtag(*command, "--minutes", 1e-9)
    assert len(read_corpus(out)) == 2
    zhtag(*command)
    sentences = {each.text: each.entities for each in read_corpus(out)}
    assert sorted(json.loads(line)["text"] for line in out.read_bytes().splitlines()) == sorted(PLAIN + NAMED)
    assert sentences[NAMED[0]] == [(0, 3, "PER"), (6, 8, "LOC")] and sentences[PLAIN[0]] == []


def test_a_files_own_entities_win_over_the_teachers():
    text = "蓝橙物流园，星禾，鲸云，成都"
    own = [Span(0, 4, "ORG"), Span(6, 8, "party"), Span(9, 11, "party")]
    found = [
        Entity(text[a:b], label, a, b, 0.9) for a, b, label in [(0, 5, "LOC"), (6, 8, "PER"), (12, 14, "LOC")]
    ]
    spans = filled_spans(Sentence(text, 1, entities=own), found, ["PER", "LOC", "ORG"])
    assert [(text[a:b], label) for a, b, label in spans] == [
        ("蓝橙物流", "ORG"),
        ("园", "doubtful"),
        ("星禾", "PER"),
        ("鲸云", "doubtful"),
        ("成都", "LOC"),
    ]


def test_filling_adds_the_unmarked_entities_to_each_sentence_once(zhtag, tmp_path):
    marked, out = tmp_path / "marked.jsonl", tmp_path / "taught.jsonl"
    marked.write_text(json.dumps({"text": NAMED[2], "label": [[0, 2, "ORG"]]}), "utf-8")
    for _ in range(2):
        zhtag("teach", marked, "--fill", "--teacher", "fast", "--out", out)
    assert [each.entities for each in read_corpus(out)] == [[(0, 2, "ORG"), (4, 6, "LOC"), (8, 10, "LOC")]]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--share 0", "--share is above 0"),
        ("--fill --share 1", "no effect with --fill"),
        ("--fill", "cannot tell the format"),
        ("--minutes nan", "--minutes is above 0"),
        ("--out {text}", "text.txt:1"),
        ("--teacher fast --task fine", "no entity head"),
    ],
)
def test_a_mistake_is_named_and_no_file_changes(zhtag, tmp_path, flags, cause):
    (text := tmp_path / "text.txt").write_text(NAMED[0], "utf-8")
    with pytest.raises(SystemExit, match=cause):
        zhtag("teach", text, "--out", tmp_path / "out.jsonl", *flags.format(text=text).split())
    assert list(tmp_path.iterdir()) == [text] and text.read_text("utf-8") == NAMED[0]
