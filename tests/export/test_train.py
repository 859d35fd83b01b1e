import json
import logging
import subprocess

import pytest

import drugs
from servers import ZHTAG, Server, wait_for
from zhtag import Tagger
from zhtag.model.folder import WEIGHTS
from zhtag_export.training import loop
from zhtag_export.training.distill import label_cache

TEXT = "她每天服用克林布片两次。"
WORDS = ["她", "每天", "服用", "克林布片", "两次", "。"]


def record(folder):
    return json.loads((folder / "training.json").read_text("utf-8"))


def test_a_trained_model_is_served_and_gives_the_learned_answer(trained):
    with Server("--model", trained) as server:
        reply = server.ask("/analyze", text=TEXT)
        assert reply["words"] == WORDS and "pos" not in reply
        assert [(each["text"], each["label"]) for each in reply["entities"]] == [("克林布片", "DRUG")]
        assert server.post("/segment", text=TEXT, pos=True).status_code == 422
    assert min(record(trained)["served_dev"].values()) > 95


def test_the_bundled_model_learns_a_type_and_keeps_its_heads(files, zhtag, tagger, tmp_path):
    zhtag("train", "--task", f"drug={files}/drugs.jsonl", "--out", tmp_path / "model", "--steps", 24)
    model = Tagger.load(tmp_path / "model", "cpu")
    assert [each.text for each in model.ner(TEXT, schema="drug").entities] == ["克林布片"]
    assert list(model.manifest.heads) == [*tagger.manifest.heads, "drug"]
    text = "林晓舟昨天从杭州飞到成都，参加了四川大学的会议。"
    assert model.segment(text, pos=True) == tagger.segment(text, pos=True)
    assert model.ner(text, tags=True).tags == tagger.ner(text, tags=True).tags


def test_a_killed_run_resumes_to_the_same_weights(files, zhtag, tmp_path, caplog):
    options = [
        "train",
        "--task",
        f"ner={files}/drugs.jsonl",
        "--base",
        files / "bert",
        "--steps",
        "100",
        "--seed",
        "3",
    ]
    with subprocess.Popen([*ZHTAG, *options, "--out", tmp_path / "killed", "--save-seconds", "0"]) as process:
        wait_for((tmp_path / "killed.unfinished/state.pt").exists, 180)
        process.kill()
    assert not (tmp_path / "killed").exists()
    with pytest.raises(SystemExit, match="unfinished run with other options"):
        zhtag(*options, "--out", tmp_path / "killed", "--seed", 4)
    with caplog.at_level(logging.INFO):
        zhtag(*options, "--out", tmp_path / "killed")
    assert "resuming at step" in caplog.text
    zhtag(*options, "--out", tmp_path / "whole")
    zhtag(*options, "--out", tmp_path / "other", "--seed", 4)
    killed, whole, other = ((tmp_path / name / WEIGHTS).read_bytes() for name in ("killed", "whole", "other"))
    assert killed == whole != other
    assert not (tmp_path / "killed.unfinished").exists()


def test_a_time_budget_ends_a_run_in_mixed_precision(files, zhtag, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "half_type", lambda _: loop.torch.bfloat16)
    zhtag(
        "train",
        "--task",
        f"ner={files}/drugs.jsonl",
        "--base",
        files / "bert",
        "--steps",
        10**8,
        "--minutes",
        0.01,
        "--out",
        tmp_path / "m",
    )
    assert 0 < record(tmp_path / "m")["step"] < 10**8


def test_text_to_rehearse_on_does_not_crowd_out_the_labels(files, trained, zhtag, tmp_path, caplog):
    (tmp_path / "raw.txt").write_text("".join(f"放在{number}里\n" for number in range(5000)), "utf-8")
    options = "--text", tmp_path / "raw.txt", "--dev-size", 0, "--steps", 2, "--out", tmp_path / "m"
    zhtag("train", "--task", f"own={files}/drugs.jsonl", "--base", trained, *options)
    assert "raw.txt: 200 samples" in caplog.text


def test_one_endless_sentence_is_learned_to_its_end(files, zhtag, tmp_path):
    (tmp_path / "long.txt").write_text("请 O\n" * 4400 + "布 B-X\n片 I-X\n请 O\n" * 200, "utf-8")
    zhtag(
        "train",
        "--task",
        f"ner={tmp_path}/long.txt",
        "--base",
        files / "bert",
        "--learning-rate",
        3e-3,
        "--out",
        tmp_path / "m",
    )
    assert [each.text for each in Tagger.load(tmp_path / "m").ner("请" * 4997 + "布片请").entities] == [
        "布片"
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            "--task ner={0}/drugs.jsonl --dev ner={1}/dev.jsonl",
            r"dev\.jsonl:1: the label 'PILL' is in no training file",
        ),
        ("--task ner={0}/words.txt", r"words\.txt:1: the task ner needs entities"),
        ("--task {0}/words.txt", "TASK=FILE"),
        ("--task My-Head={0}/words.txt", "My-Head"),
        ("--task fine={0}/words.txt --epochs 0", "epochs"),
        ("--task fine={0}/words.txt --base {1}", "config.json"),
        ("--task fine={0}/words.txt --out {0}", "not a model folder"),
        (
            "--recipe large",
            "base, base-adapter, base-cpu, base-news, compact, fast, fast-taught, open, small",
        ),
        ("", "nothing to learn from"),
    ],
)
def test_faults_are_found_before_training(files, zhtag, tmp_path, options, cause):
    drugs.write_entities(tmp_path / "dev.jsonl", label="PILL")
    with pytest.raises(SystemExit, match=cause):
        zhtag("train", "--out", tmp_path / "m", *options.format(files, tmp_path).split())
    assert [path.name for path in tmp_path.iterdir()] == ["dev.jsonl"]


def check_student(folder, layers):
    student = Tagger.load(folder, "cpu").analyze(TEXT)
    assert student.words == WORDS and [each.text for each in student.entities] == ["克林布片"]
    assert json.loads((folder / "config.json").read_text())["num_hidden_layers"] == layers


def test_a_student_learns_from_a_live_teacher_and_unlabelled_text(trained, zhtag, tmp_path):
    (tmp_path / "raw.txt").write_text(
        "".join("".join(words) + "\n" for words, _ in drugs.sentences(300, 5)), "utf-8"
    )
    options = "--layers", 1, "--width", 24, "--steps", 200, "--learning-rate", 5e-3, "--batch-tokens", 256
    zhtag(
        "distill",
        "--teacher",
        trained / "checkpoint",
        "--text",
        tmp_path / "raw.txt",
        *options,
        "--out",
        tmp_path / "s",
    )
    check_student(tmp_path / "s", 1)


def test_cached_labels_are_computed_once(trained, files, zhtag, tmp_path, monkeypatch):
    options = [
        "distill",
        "--teacher",
        trained,
        "--task",
        f"fine={files}/words.txt",
        "--label-cache",
        tmp_path / "labels",
    ]
    options += ["--learning-rate", 3e-3, "--batch-tokens", 256, "--out", tmp_path / "s"]
    zhtag(*options, "--layers", 1, "--width", 32, "--epochs", 1)
    monkeypatch.delattr(label_cache.LabelCache, "_run")
    zhtag(*options, "--student", tmp_path / "s", "--epochs", 8)
    check_student(tmp_path / "s", 1)


def test_a_recipe_trains_its_teacher_and_reports_test_sentences(files, zhtag, tmp_path, caplog):
    (tmp_path / "test.txt").write_text("医生 给 他 开 了 阿莫西片 。\n", "utf-8")
    (tmp_path / "pos.txt").write_text(
        "医生/n 给/p 他/r 开/v 了/u 阿莫西片/nz 。/w 她/r 服用/v 布洛片/nz 。/w\n请/v 放在/v 冰箱/n\n",
        "utf-8",
    )
    shared = 'steps = 4\nexclude = ["test.txt"]\nsources = [{ file = "pos.txt", tasks = ["fine", "pos"] }]\n'
    (tmp_path / "big.toml").write_text(f'base = "{files}/bert"\n{shared}')
    (tmp_path / "little.toml").write_text(
        f'{shared}[distill]\nteacher_recipe = "{tmp_path}/big.toml"\nlayers = 1\nwidth = 16\nswapped_share = 0.2'
    )
    with caplog.at_level(logging.INFO):
        zhtag("train", "--recipe", tmp_path / "little.toml", "--cache", tmp_path, "--out", tmp_path / "s")
    assert (
        caplog.text.count("removed 1 test sentences of 3") == 2 and "swapped words: 8 samples" in caplog.text
    )
    assert Tagger.load(tmp_path / "s").manifest.heads == Tagger.load(tmp_path / "s-teacher").manifest.heads
