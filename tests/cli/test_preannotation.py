import json
import re

import pytest

from zhtag import Entry
from zhtag.text.brat_types import label_of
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


def region(from_name, to_name, text):
    value = {"start": 0, "end": len(text), "text": text, "labels": ["PART"]}
    return {"type": "labels", "from_name": from_name, "to_name": to_name, "value": value}


def controls(tasks):
    regions = [each for task in json.loads(tasks) for each in task["predictions"][-1]["result"]]
    return {(each["from_name"], each["to_name"]) for each in regions}


def test_predictions_use_the_projects_control(zhtag, tmp_path):
    marked = [region("实体", "正文", "星澜稳压阀"), region("heading", "title", "通知")]
    tasks = [{"data": {"text": "星澜稳压阀", "title": "通知"}, "annotations": [{"result": marked}]}]
    zhtag("corpus a.json --out a --dictionary parts.txt", FILES | {"a.json": json.dumps(tasks)})
    assert controls((tmp_path / "a/a.json").read_bytes()) == {("实体", "正文")}

    marked.append(region("tone", "正文", "星澜"))
    with pytest.raises(SystemExit, match="--from-name"):
        zhtag("corpus a.json --out b", {"a.json": json.dumps(tasks)})
    zhtag("corpus a.json --out b --dictionary parts.txt --from-name tone")
    assert controls((tmp_path / "b/a.json").read_bytes()) == {("tone", "正文")}
    output = zhtag("ner in --format label-studio --dictionary parts.txt --from-name ner --to-name body")
    assert controls(output) == {("ner", "body")}


def test_a_chinese_label_is_stored_as_brat_allows_and_shown_as_it_is(zhtag, tmp_path):
    files = {"in/a.txt": "稳压阀，云杉", "d.txt": "稳压阀\t\t零件\n云杉\t\t树木"}
    zhtag("ner in --format brat --out out --dictionary d.txt --schema pii", files)
    types = [line.split()[1] for line in (tmp_path / "out/a.ann").read_text("utf-8").splitlines()]
    assert [label_of(each) for each in types] == ["零件", "树木"]
    for brat_type in types:
        assert re.fullmatch("[a-zA-Z0-9_-]+", brat_type)
        assert f"\n{brat_type}\n" in (tmp_path / "out/annotation.conf").read_text("utf-8")
        assert f"\n{brat_type} | {label_of(brat_type)}\n" in (tmp_path / "out/visual.conf").read_text("utf-8")

    project = {"in/a.ann": "", "in/visual.conf": "[labels]\nPart | 零件 | 件\n[drawing]\n"}
    zhtag("corpus in --out again --dictionary d.txt --schema pii", project)
    assert (tmp_path / "again/a.ann").read_text("utf-8").startswith("T1\tPart 0 3\t")
