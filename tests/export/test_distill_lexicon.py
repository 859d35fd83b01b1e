"""Distilling a transformer into a lexicon network."""

from dataclasses import replace

import numpy as np
import pytest

from zhtag import Tagger
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint
from zhtag_export.network.heads import without_heads

TEXT = "她每天服用克林布片两次。"
WORDS = ["她", "每天", "服用", "克林布片", "两次", "。"]
SCHEDULE = "--steps 80 --batch-tokens 256 --learning-rate 1e-2"


def entities(folder):
    return [each.text for each in Tagger.load(folder, "cpu").ner(TEXT).entities]


@pytest.fixture(scope="module")
def forgetful(trained, tmp_path_factory):
    """A lexicon network that cuts words, and finds no entity."""
    folder, model = tmp_path_factory.mktemp("forgetful"), load_checkpoint(trained)
    weight = np.zeros_like(model.tensors["heads.ner.weight"])
    bias = np.array([3 * (label == "O") for label in model.heads["ner"].labels], np.float32)
    tensors = model.tensors | {"heads.ner.weight": weight, "heads.ner.bias": bias}
    save_checkpoint(replace(model, tensors=tensors), folder)
    return folder


@pytest.mark.parametrize("teacher", ["", "checkpoint"], ids=["cached", "live"])
def test_it_learns_from_unlabelled_text(files, forgetful, trained_bert, zhtag, tmp_path, teacher):
    models = f"--teacher {trained_bert / teacher} --student {forgetful}"
    zhtag("distill", models, f"--text {files}/raw.txt", SCHEDULE, "--out", tmp_path / "s")
    assert entities(tmp_path / "s") == ["克林布片"]
    assert Tagger.load(tmp_path / "s").manifest.architecture == "lexicon"


def test_it_keeps_a_head_that_the_teacher_lacks(files, forgetful, trained_bert, zhtag, tmp_path, caplog):
    teacher = replace(without_heads(load_checkpoint(trained_bert), ["fine"]), terms="For research.")
    save_checkpoint(teacher, tmp_path / "teacher")
    models = f"--teacher {tmp_path}/teacher --student {forgetful}"
    zhtag("distill", models, f"--text {files}/raw.txt", SCHEDULE, "--out", tmp_path / "s")
    student = Tagger.load(tmp_path / "s", "cpu")
    assert student.segment(TEXT).words == WORDS and entities(tmp_path / "s") == ["克林布片"]
    assert student.manifest.terms == "For research."
    assert "fine was not taught" in caplog.text


def write_recipe(folder, files, teacher, student, own_shares):
    (folder / "own.toml").write_text(f"""
        sources = [{{ file = "{files}/raw.txt" }}]
        distill = {{ teacher = "{teacher}", student = "{student}", own_shares = {own_shares} }}
    """)
    return folder / "own.toml"


def test_with_the_whole_say_it_keeps_its_own_answers(files, forgetful, trained_bert, zhtag, tmp_path):
    recipe = write_recipe(tmp_path, files, trained_bert, forgetful, "{ ner = 1 }")
    zhtag("train --recipe", recipe, SCHEDULE, "--out", tmp_path / "s")
    assert entities(tmp_path / "s") == []


def test_a_space_that_is_made_unknown_teaches_nothing(forgetful, trained_bert, zhtag, tmp_path):
    (tmp_path / "raw.txt").write_text("她 每天 服用 克林布片 两次。\n", "utf-8")
    recipe = write_recipe(tmp_path, tmp_path, trained_bert, forgetful, "{}")
    recipe.write_text(recipe.read_text() + "augment.unknown_characters = 1")
    zhtag("train --recipe", recipe, "--steps 5 --batch-tokens 256 --out", tmp_path / "s")
    assert all(np.isfinite(each).all() for each in load_checkpoint(tmp_path / "s").tensors.values())


def test_a_share_that_would_have_no_effect_is_refused(files, forgetful, trained_bert, zhtag, tmp_path):
    for student, shares in ((forgetful, "{ pos = 0.5 }"), (trained_bert, "{ ner = 0.5 }")):
        recipe = write_recipe(tmp_path, files, trained_bert, student, shares)
        with pytest.raises(SystemExit, match=r"own.shares.* has no effect"):
            zhtag("train --recipe", recipe, "--out", tmp_path / "s")


def test_a_label_that_the_student_lacks_is_refused(files, forgetful, trained_bert, zhtag, tmp_path):
    (tmp_path / "people.txt").write_text("她 B-PER\n服 O\n用 O\n", "utf-8")
    models = f"--teacher {trained_bert} --student {forgetful}"
    with pytest.raises(SystemExit, match="head ner has no label B-PER"):
        zhtag(
            "distill", models, f"--task ner={tmp_path}/people.txt --text {files}/raw.txt --out {tmp_path}/s"
        )


def test_without_text_the_teacher_would_have_no_say(forgetful, trained_bert, zhtag, tmp_path):
    (tmp_path / "words.txt").write_text("她 每天 服用\n", "utf-8")
    models = f"--teacher {trained_bert} --student {forgetful}"
    with pytest.raises(SystemExit, match="give --text"):
        zhtag("distill", models, f"--task fine={tmp_path}/words.txt --out {tmp_path}/s")


@pytest.mark.parametrize("steps", [0, 5])
def test_a_recipe_gives_its_student_edge_networks(files, trained, trained_bert, zhtag, tmp_path, steps):
    recipe = write_recipe(tmp_path, files, trained_bert, trained, "{}")
    recipe.write_text(recipe.read_text() + "edges = { steps = 100, batch_tokens = 256 }")
    zhtag("train --recipe", recipe, "--steps", steps, "--out", tmp_path / "s")
    student = Tagger.load(tmp_path / "s", "cpu")
    assert student.manifest.heads == Tagger.load(trained).manifest.heads
    assert student.model.session_heads(["fine"]) == [] and student.segment(TEXT).words == WORDS
