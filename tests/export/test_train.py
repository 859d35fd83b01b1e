"""`zhtag train`, on the default architecture."""

import json
import subprocess
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

import drugs
from servers import ZHTAG, Server, wait_for
from zhtag import Tagger
from zhtag.model.folder import WEIGHTS, open_folder
from zhtag_export.convert.folder import write_files
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.drift import agreement
from zhtag_export.network.checkpoint import joined_terms, load_checkpoint, save_checkpoint
from zhtag_export.training import loop

TEXT = "她每天服用克林布片两次。"
WORDS = ["她", "每天", "服用", "克林布片", "两次", "。"]


def record(folder):
    return json.loads((folder / "training.json").read_text("utf-8"))


def least_scores(folder):
    manifest = open_folder(folder).manifest
    return {head: manifest.least_score_of(head) for head in manifest.heads_of("entities")}


def test_a_trained_model_is_served_and_gives_the_learned_answer(trained):
    with Server("--model", trained) as server:
        reply = server.ask("/analyze", text=TEXT)
        assert reply["words"] == WORDS and "pos" not in reply
        assert [(each["text"], each["label"]) for each in reply["entities"]] == [("克林布片", "DRUG")]
        assert server.post("/segment", text=TEXT, pos=True).status_code == 422
    assert min(record(trained)["served_dev"].values()) > 95


def test_the_default_model_learns_a_type_and_keeps_its_heads(files, zhtag, tagger, tmp_path, caplog):
    zhtag(f"train --task drug={files}/drugs.jsonl --steps 24 --freeze 0 --out {tmp_path}/m")
    model = Tagger.load(tmp_path / "m", "cpu")
    assert [each.text for each in model.ner(TEXT, schema="drug").entities] == ["克林布片"]
    assert list(model.manifest.heads) == [*tagger.manifest.heads, "drug"]
    assert model.manifest.terms == tagger.manifest.terms
    assert least_scores(tmp_path / "m") == least_scores(None) | {"drug": 0}
    text = "他昨天从杭州飞到成都。"
    assert model.segment(text, pos=True) == tagger.segment(text, pos=True)
    assert model.ner(text, tags=True).tags == tagger.ner(text, tags=True).tags

    other_heads = record(tmp_path / "m")["other_heads"]
    assert list(other_heads) == list(tagger.manifest.heads)
    assert other_heads["fine"]["everyday"] > 95 and other_heads["fine"]["dev"] > 90
    assert "ner_fine was not taught, and agrees with the base at F1" in caplog.text


def test_a_head_that_training_moved_far_is_named(files, trained, zhtag, tmp_path, caplog):
    zhtag(
        f"train --task own={files}/drugs.jsonl --base {trained} --steps 3 --learning-rate 0.5 --out {tmp_path}/m"
    )
    assert record(tmp_path / "m")["other_heads"]["fine"]["everyday"] < 90
    assert any(
        each.levelname == "WARNING" and "fine far from the base" in each.message for each in caplog.records
    )


def test_agreement_is_one_model_scored_against_the_other(trained, tagger):
    own, sentences = Tagger.load(trained, "cpu"), [Sentence(TEXT, 1)]
    ours, theirs = (set(each.segment(TEXT).spans) for each in (own, tagger))
    assert agreement(own, own, "fine", sentences) == 100
    expected = 200 * len(ours & theirs) / (len(ours) + len(theirs))
    assert agreement(own, tagger, "fine", sentences) == pytest.approx(expected, abs=0.01)


def test_parts_of_speech_have_not_moved_where_only_the_words_have(tagger, tmp_path):
    model = replace(load_checkpoint(tagger.folder.path), edges={})
    model.tensors["heads.fine.bias"] = model.tensors["heads.fine.bias"] + 100 * np.array(
        [label == "S" for label in model.heads["fine"].labels], np.float32
    )
    write_files(model, tmp_path, "single characters")
    other, sentences = Tagger.load(tmp_path, "cpu"), [Sentence("他在北京工作。", 1)]
    assert agreement(tagger, other, "fine", sentences) < 60
    assert agreement(tagger, other, "pos", sentences) == 100


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("", "ner: 20 dev sentences with 20 entities are too few to trust: their F1 may be 22 points off"),
        ("--dev-size 0", "ner has no dev labels"),
        ("--dev ner={0}/drugs.jsonl", None),
    ],
)
def test_a_dev_set_too_small_to_trust_gets_a_warning(
    files, trained, zhtag, tmp_path, caplog, options, warning
):
    data = f"--task ner={files}/drugs.jsonl {options.format(files)}"
    zhtag(f"train {data} --base {trained} --steps 1 --out {tmp_path}/m")
    about_dev = [each for each in caplog.messages if "--dev" in each]
    assert [each.startswith(warning) for each in about_dev] == ([True] if warning else [])


def test_only_a_head_with_the_bases_labels_keeps_its_least_score(files, trained, zhtag, tmp_path):
    pills = drugs.write_entities(tmp_path / "pills.jsonl", label="PILL")
    zhtag(f"train --base {trained} --task ner={files}/drugs.jsonl pill={pills} --steps 1 --out {tmp_path}/a")
    assert least_scores(tmp_path / "a") == {"ner": 0.4, "pill": 0}
    zhtag(f"train --base {tmp_path}/a/checkpoint --task ner={pills} --steps 1 --out {tmp_path}/b")
    assert least_scores(tmp_path / "b") == {"ner": 0, "pill": 0}


def test_a_checkpoint_with_one_least_score_for_all_heads_opens(trained, tmp_path):
    save_checkpoint(load_checkpoint(trained), tmp_path)
    tagger, config = (json.loads((tmp_path / name).read_text()) for name in ("tagger.json", "config.json"))
    (tmp_path / "tagger.json").write_text(json.dumps({key: tagger[key] for key in ("window", "heads")}))
    (tmp_path / "config.json").write_text(json.dumps(config | {"least_score": 0.3}))
    assert [head.least_score for head in load_checkpoint(tmp_path).heads.values()] == [0.3, None]


def test_terms_go_from_the_base_and_the_recipe_to_the_model_and_its_checkpoint(
    files, trained, zhtag, tmp_path
):
    save_checkpoint(replace(load_checkpoint(trained), terms="For research."), tmp_path / "base")
    (tmp_path / "r.toml").write_text('terms = "Credit us."')
    data = f"--task ner={files}/drugs.jsonl --base {tmp_path}/base --steps 1"
    zhtag(f"train --recipe {tmp_path}/r.toml {data} --out {tmp_path}/m")
    assert open_folder(tmp_path / "m").manifest.terms == "For research. Credit us."
    assert load_checkpoint(tmp_path / "m/checkpoint").terms == "For research. Credit us."
    assert joined_terms("", "A.", "A. B.", "B.", "") == "A. B."


def test_threads_are_as_many_as_asked_for(files, trained, zhtag, tmp_path, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    zhtag(f"train --task ner={files}/drugs.jsonl --base {trained} --steps 1 --threads 3 --out {tmp_path}/m")
    assert torch.get_num_threads() == 3


def test_a_killed_run_resumes_to_the_same_weights(files, trained, zhtag, tmp_path, caplog):
    command = f"train --task ner={files}/drugs.jsonl --base {trained} --steps 40 --seed 3 --threads"
    command += f" {torch.get_num_threads()}"
    killed = [*command.split(), "--out", tmp_path / "killed", "--save-seconds", "0"]
    with subprocess.Popen([*ZHTAG, *killed]) as process:
        wait_for((tmp_path / "killed.unfinished/state.pt").exists, 180)
        process.kill()
    assert not (tmp_path / "killed").exists()
    with pytest.raises(SystemExit, match="unfinished run with other options"):
        zhtag(command, f"--out {tmp_path}/killed --seed 4")
    zhtag(command, f"--out {tmp_path}/killed")
    assert "resuming at step" in caplog.text
    zhtag(command, f"--out {tmp_path}/whole")
    zhtag(command, f"--out {tmp_path}/other --seed 4")
    killed, whole, other = ((tmp_path / name / WEIGHTS).read_bytes() for name in ("killed", "whole", "other"))
    assert killed == whole != other
    assert not (tmp_path / "killed.unfinished").exists()


def test_a_time_budget_ends_a_run_in_mixed_precision(files, trained, zhtag, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "half_type", lambda _: torch.bfloat16)
    data = f"--task ner={files}/drugs.jsonl --base {trained}"
    zhtag(f"train {data} --steps {10**8} --minutes 0.005 --out {tmp_path}/m")
    assert 0 < record(tmp_path / "m")["step"] < 10**8


def test_text_to_rehearse_on_does_not_crowd_out_the_labels(files, trained, zhtag, tmp_path, caplog):
    (tmp_path / "raw.txt").write_text("".join(f"放在{number}里\n" for number in range(5000)), "utf-8")
    data = f"--task own={files}/drugs.jsonl --text {tmp_path}/raw.txt --dev-size 0"
    zhtag(f"train {data} --base {trained} --steps 2 --out {tmp_path}/m")
    assert "raw.txt: 200 samples" in caplog.text


def test_one_endless_sentence_is_learned_to_its_end(trained, zhtag, tmp_path):
    (tmp_path / "long.txt").write_text("请 O\n" * 4400 + "布 B-X\n片 I-X\n请 O\n" * 200, "utf-8")
    zhtag(f"train --task ner={tmp_path}/long.txt --base {trained} --steps 40 --out {tmp_path}/m")
    found = Tagger.load(tmp_path / "m").ner("请" * 4997 + "布片请").entities
    assert [each.text for each in found] == ["布片"]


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
        ("--task fine={0}/words.txt --base news", "no longer bundled.*--base models/default"),
        ("--task fine={0}/words.txt --out {0}", "not a model folder"),
        ("--recipe large", "no recipe large; give .*bert-full, fast"),
        ("", "nothing to learn from"),
    ],
)
def test_faults_are_found_before_training(files, zhtag, tmp_path, options, cause):
    drugs.write_entities(tmp_path / "dev.jsonl", label="PILL")
    with pytest.raises(SystemExit, match=cause):
        zhtag(f"train --out {tmp_path}/m", options.format(files, tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == ["dev.jsonl"]
