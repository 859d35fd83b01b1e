import io
import json

import pytest

from zhtag.cli.main import main


def evaluate(tmp_path, capsys, content, task, *options):
    (tmp_path / "gold.txt").write_text(content, "utf-8")
    main(["eval", str(tmp_path / "gold.txt"), "--task", task, *map(str, options)])
    return capsys.readouterr().out


def test_words_are_scored_as_sighan_does(tmp_path, capsys):
    (tmp_path / "known.txt").write_text("他\n在\n。\n", "utf-8")
    gold = "他 在 北京 工作 。\n他 在北京 工作 。\n"
    report = json.loads(
        evaluate(tmp_path, capsys, gold, "fine", "--json", "--vocabulary", tmp_path / "known.txt")
    )
    assert [report[name] for name in ("precision", "recall", "f1")] == pytest.approx([80, 800 / 9, 1600 / 19])
    assert report["sentence_mean"] == pytest.approx(
        {"precision": 80, "recall": 87.5, "f1": 250 / 3, "support": 2}
    )
    assert (report["oov_recall"], report["oov_rate"]) == pytest.approx((75, 400 / 9))
    assert report["worst"] == [{"line": 2, "gold": "他 在北京 工作 。", "predicted": "他 在 北京 工作 。"}]


def test_entities_are_scored_by_label(tmp_path, capsys):
    gold = "王小明/nr 搬/o 到/o 成都/nt\n"
    labels = json.loads(evaluate(tmp_path, capsys, gold, "ner", "--json"))["labels"]
    assert {name: (row["f1"], row["support"]) for name, row in labels.items()} == {
        "LOC": (0, 0),
        "ORG": (0, 1),
        "PER": (100, 1),
    }
    assert "gold       [王小明/PER]搬到[成都/ORG]\n  predicted  [王小明/PER]搬到[成都/LOC]" in evaluate(
        tmp_path, capsys, gold, "ner"
    )


def test_a_files_types_can_be_scored_under_the_models_names(tmp_path, capsys, tagger):
    gold = '{"text": "王小明搬到成都", "label": [[0, 3, "人"], [3, 4, "动作"], [5, 7, "市"]]}'
    report = json.loads(evaluate(tmp_path, capsys, gold, "ner", "--json", "--relabel", "人=PER", "市=ORG"))
    assert (report["f1"], report["support"]) == (50, 2)
    person, place = (each.score for each in tagger.ner("王小明搬到成都").entities)
    assert sum(band["count"] for band in report["calibration"]) == 2
    mean = sum(band["count"] * band["score"] for band in report["calibration"]) / 2
    assert mean == pytest.approx(50 * (person + place)) and report["calibration_error"] >= mean - 50.001
    with pytest.raises(SystemExit, match="no entity of the type '省'"):
        evaluate(tmp_path, capsys, gold, "ner", "--relabel", "省=LOC")


def test_a_part_of_speech_needs_the_word_and_the_tag(tmp_path, capsys):
    assert json.loads(evaluate(tmp_path, capsys, "他/r 在/p 北京/n 看/v 书/n", "pos", "--json"))["f1"] == 80


@pytest.mark.parametrize(("task", "cause"), [("ner", "gold.txt:1: .*needs entities"), ("nr", "no head nr")])
def test_a_task_must_fit_the_file_and_the_model(tmp_path, capsys, task, cause):
    with pytest.raises(SystemExit, match=cause):
        evaluate(tmp_path, capsys, "他 在 北京", task)


def test_types_that_the_model_cannot_name_are_counted_aloud(tmp_path, capsys, caplog):
    gold = '{"text": "王小明搬到成都", "label": [[0, 3, "PER"], [3, 4, "动作"], [5, 7, "LOC"]]}'
    assert json.loads(evaluate(tmp_path, capsys, gold, "ner", "--json"))["support"] == 3
    assert "cannot name their types: 1, such as 动作 (1)" in caplog.text
    report = json.loads(evaluate(tmp_path, capsys, gold, "ner", "--json", "--relabel", "PER=PER", "动作=ACT"))
    assert report["support"] == 1
    assert "cannot name 动作=ACT (1)" in caplog.text and "maps nothing to LOC, ORG" in caplog.text
    with pytest.raises(SystemExit, match=r"nothing to score.*LOC=LOCC"):
        evaluate(tmp_path, capsys, gold, "ner", "--relabel", "LOC=LOCC")


def test_a_brat_folder_is_gold_and_vocabulary_for_entities_only(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("他在北京工作。", "utf-8")
    (tmp_path / "a.ann").write_text("T1\tLOC 2 4\t北京\n", "utf-8")
    main(["eval", str(tmp_path), "--task", "ner", "--json", "--vocabulary", str(tmp_path)])
    report = json.loads(capsys.readouterr().out)
    assert (report["f1"], report["oov_rate"]) == (100, 0)
    with pytest.raises(SystemExit, match=r"needs words.*it has entities"):
        main(["eval", str(tmp_path / "a.ann"), "--task", "fine"])


@pytest.mark.parametrize("encoding", ["gbk", "ascii"])
def test_json_is_utf_8_and_text_never_fails_whatever_the_terminal(tmp_path, monkeypatch, encoding):
    (tmp_path / "gold.txt").write_text("他 在北京 😀\n", "utf-8")

    def printed(*options):
        monkeypatch.setattr("sys.stdout", stream := io.TextIOWrapper(io.BytesIO(), encoding))
        main(["eval", str(tmp_path / "gold.txt"), "--task", "fine", *options])
        return stream.buffer.getvalue()

    assert json.loads(printed("--json").decode("utf-8"))["worst"][0]["gold"] == "他 在北京 😀"
    assert r"\U0001f600" in printed().decode(encoding)
