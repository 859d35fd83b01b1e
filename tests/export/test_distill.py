import json
from dataclasses import replace

import numpy as np
import torch

from zhtag import Tagger
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.samples import make_samples
from zhtag_export.data.stream import Packed, Stream
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint
from zhtag_export.recipes.plan import Distillation
from zhtag_export.training.distill.label_cache import LabelCache
from zhtag_export.training.distill.teacher import Teacher
from zhtag_export.training.workplace import Workplace

CPU = torch.device("cpu")
TEXT = "她每天服用克林布片两次。"


def check_student(folder):
    student = Tagger.load(folder, "cpu").analyze(TEXT)
    assert student.words == ["她", "每天", "服用", "克林布片", "两次", "。"]
    assert [each.text for each in student.entities] == ["克林布片"]
    assert json.loads((folder / "config.json").read_text())["num_hidden_layers"] == 1


def test_a_student_learns_from_a_live_teacher_and_takes_on_its_terms(files, trained_bert, zhtag, tmp_path):
    save_checkpoint(replace(load_checkpoint(trained_bert), terms="For research."), tmp_path / "teacher")
    options = "--layers 1 --width 24 --steps 150 --learning-rate 5e-3 --batch-tokens 256"
    zhtag(f"distill --teacher {tmp_path}/teacher --text {files}/raw.txt {options} --out {tmp_path}/s")
    check_student(tmp_path / "s")
    assert Tagger.load(tmp_path / "s").manifest.terms == "For research."


def test_cached_labels_are_computed_once(trained_bert, files, zhtag, tmp_path, monkeypatch):
    command = (
        f"distill --teacher {trained_bert} --task fine={files}/words.txt --label-cache {tmp_path}/labels"
    )
    options = f"--learning-rate 3e-3 --batch-tokens 256 --out {tmp_path}/s"
    zhtag(command, options, "--layers 1 --width 32 --epochs 1")
    monkeypatch.delattr(LabelCache, "_run")
    zhtag(command, options, f"--student {tmp_path}/s --epochs 8")
    check_student(tmp_path / "s")


def test_cached_logits_are_the_live_teachers_at_every_length(trained_bert, tmp_path):
    model = load_checkpoint(trained_bert)
    texts = [(TEXT * 10)[:length] for length in np.random.default_rng(0).integers(1, 60, 50)]
    samples = make_samples([Sentence(text, 0) for text in texts], [], {}, model)
    batch = Packed.of(*Stream([samples], [1], lambda each, *_: each, 1024, model.window, 0).draw(0), CPU)
    place = Workplace(tmp_path / "out", CPU, save_seconds=60)
    live, _ = Teacher(model, model, Distillation(teacher=trained_bert / "checkpoint"), place)(batch)
    cached, _ = Teacher(model, model, Distillation(teacher=trained_bert, label_cache=tmp_path), place)(batch)
    for head in model.heads:
        torch.testing.assert_close(cached[head][batch.text], live[head][batch.text], atol=0.3, rtol=0)


def test_a_recipe_trains_its_teacher_and_reports_test_sentences(files, zhtag, tmp_path, caplog):
    (tmp_path / "test.txt").write_text("医生 给 他 开 了 阿莫西片 。\n", "utf-8")
    (tmp_path / "more.txt").write_text("她 每天 服用\n", "utf-8")
    (tmp_path / "pos.txt").write_text(
        "医生/n 给/p 他/r 开/v 了/u 阿莫西片/nz 。/w 她/r 服用/v 布洛片/nz 。/w\n"
        "请/v 放在/v 冰箱/n\n她/r 每天/r 服用/v\n",
        "utf-8",
    )
    shared = 'steps = 4\nexclude = ["test.txt"]\nsources = [{ file = "pos.txt", tasks = ["fine", "pos"] }]\n'
    (tmp_path / "big.toml").write_text(f'base = "{files}/bert"\n{shared}')
    (tmp_path / "little.toml").write_text(
        f'{shared}[distill]\nteacher_recipe = "{tmp_path}/big.toml"\nlayers = 1\nwidth = 16\nswapped_share = 0.2'
    )
    zhtag(
        f"train --recipe {tmp_path}/little.toml --exclude {tmp_path}/more.txt --cache {tmp_path} --out {tmp_path}/s"
    )
    assert caplog.text.count("removed 2 test sentences of 4") == 2
    assert "swapped words: 8 samples" in caplog.text
    assert Tagger.load(tmp_path / "s").manifest.heads == Tagger.load(tmp_path / "s-teacher").manifest.heads
