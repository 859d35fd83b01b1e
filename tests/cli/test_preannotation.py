import json

import pytest

from zhtag import Entry
from zhtag_export.corpora.reader import read_corpus

LINES = ["😀林晓舟装了星澜稳压阀", "", " 𠮷在Maple Grid工作\t。", "。"]
FILES = {"in/news.txt": "\ufeff" + "\r\n".join(LINES), "parts.txt": "星澜稳压阀\tnz\tPART"}


def read_back(path):
    return [(each.text, each.entities) for each in read_corpus(path)]


@pytest.fixture
def expected(tiny):
    texts = list(filter(None, LINES))
    results = tiny.ner(texts, dictionary=[Entry("星澜稳压阀", "nz", "PART")])
    found = [[(each.start, each.end, each.label) for each in result.entities] for result in results]
    assert (6, 11, "PART") in found[0]
    return list(zip(texts, found, strict=True))


def test_label_studios_tasks_read_back(zhtag, tmp_path, expected):
    output = zhtag("ner in --format label-studio --dictionary parts.txt", FILES)
    (tmp_path / "tasks.json").write_text(output, "utf-8")
    assert read_back(tmp_path / "tasks.json") == expected
    region = json.loads(output)[0]["predictions"][0]["result"][-1]
    assert (region["from_name"], region["to_name"], region["type"]) == ("label", "text", "labels")
    assert region["value"] == {"start": 6, "end": 11, "text": "星澜稳压阀", "labels": ["PART"]}
    assert json.loads(zhtag("ner empty --format label-studio", {"empty": ""})) == []


def test_brats_files_read_back_and_are_never_replaced(zhtag, tmp_path, expected):
    command = "ner in --format brat --out out --dictionary parts.txt"
    zhtag(command, FILES)
    assert read_back(tmp_path / "out") == expected
    assert "\tPART 6 11\t星澜稳压阀\n" in (tmp_path / "out/news.ann").read_text("utf-8")
    assert "\nPART\n" in (tmp_path / "out/annotation.conf").read_text("utf-8")
    with pytest.raises(SystemExit, match=r"news\.txt exists"):
        zhtag(command)


def test_a_tables_rows_become_tasks_or_documents(zhtag, tmp_path):
    files = {"a.csv": "id,text\n7,下雨\n8,\n9,天晴\n"}
    tasks = json.loads(zhtag("ner a.csv --column text --format label-studio", files))
    assert [task["data"] for task in tasks] == [{"id": "7", "text": "下雨"}, {"id": "9", "text": "天晴"}]
    zhtag("ner a.csv --column text --format brat --out out")
    assert sorted(path.name for path in tmp_path.glob("out/*.ann")) == ["a-000002.ann", "a-000004.ann"]


def test_corpus_annotates_a_project(zhtag, tmp_path, expected):
    tasks = [{"id": 3, "data": {"text": text}, "predictions": [12]} for text, _ in expected]
    zhtag(
        "corpus tasks.json --out a --dictionary parts.txt",
        FILES | {"tasks.json": json.dumps(tasks), "in/news.ann": ""},
    )
    zhtag("corpus in --out b --dictionary parts.txt")
    assert read_back(tmp_path / "a/tasks.json") == read_back(tmp_path / "b") == expected
    assert json.loads((tmp_path / "a/tasks.json").read_bytes())[0]["id"] == 3


@pytest.mark.parametrize("options", ["--format brat", "--out x", "--format label-studio --offsets utf16"])
def test_options_that_do_not_fit(zhtag, options):
    with pytest.raises(SystemExit, match=r"--out|--offsets"):
        zhtag(f"ner in {options}", FILES)
