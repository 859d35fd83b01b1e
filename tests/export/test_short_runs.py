"""The recipe keys that fit a run into little time."""

import random

import numpy as np
import pytest

from zhtag import InputError
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data.richest import richest
from zhtag_export.network import bases
from zhtag_export.network.bases import load_base
from zhtag_export.network.checkpoint import load_checkpoint


def naming(name, rest="来了。"):
    return Sentence(name + rest, 0, entities=[Span(0, len(name), "PER")] if name else [])


def write_recipe(folder, files, keys="", source="tasks = ['ner']"):
    path = folder / "recipe.toml"
    path.write_text(f"steps = 2\n{keys}\n[[sources]]\nfile = '{files}/drugs.jsonl'\n{source}")
    return path


def test_rare_names_come_before_common_ones_and_plain_text_last():
    plain, common, rare = naming(""), naming("林舟"), naming("欧岚")
    sentences = [plain, common, common, rare]
    assert richest(sentences, 0.01) == [rare]
    assert richest(sentences, 0.75) == [common, common, rare]
    assert richest([naming("周平", "来了" * 20), rare], 0.5) == [rare]


def test_a_larger_share_only_adds_sentences():
    rng = random.Random(0)
    sentences = [naming("".join(rng.choices("林舟欧岚", k=rng.randint(0, 3))), str(n)) for n in range(200)]
    kept = [{each.text for each in richest(sentences, share)} for share in (0.125, 0.5, 1)]
    assert list(map(len, kept)) == [25, 100, 200] and kept[0] < kept[1] < kept[2]


def test_richest_thins_the_training_sentences_but_not_the_dev_set(files, trained, zhtag, tmp_path, caplog):
    counts = []
    for share in (1, 0.5):
        caplog.clear()
        recipe = write_recipe(tmp_path, files, source=f"tasks = ['ner']\nrichest = {share}")
        zhtag("train", "--recipe", recipe, "--base", trained, "--out", tmp_path / str(share))
        (samples,) = (each.args[1] for each in caplog.records if "samples, with" in each.msg)
        (dev,) = (each.args[2] for each in caplog.records if "as served" in each.msg)
        counts.append((samples, dev))
    assert counts[1] == (-(-counts[0][0] // 2), counts[0][1])


def test_base_layers_keeps_the_first_ones(files, zhtag, tmp_path):
    recipe = write_recipe(tmp_path, files, "freeze = 1")
    zhtag("train --base-layers 1", "--recipe", recipe, "--base", files / "bert", "--out", tmp_path / "m")
    base, made = load_base(str(files / "bert")), load_checkpoint(tmp_path / "m/checkpoint")
    assert made.config.num_hidden_layers == 1 and not any(".layer.1." in key for key in made.tensors)
    key = "bert.encoder.layer.0.output.dense.weight"
    np.testing.assert_allclose(made.tensors[key], base.tensors[key], atol=1e-4)


@pytest.mark.parametrize(
    ("keys", "source", "has_heads", "cause"),
    [
        ("base_layers = 3", "tasks = ['ner']", False, "the base has 2 layers"),
        ("base_layers = 1", "tasks = ['ner']", True, "a base without heads"),
        ("", "richest = 0.5", True, "gives no entities to choose by"),
        ("", "tasks = ['ner']\nrichest = 0", False, "greater than 0"),
    ],
)
def test_keys_that_cannot_apply_are_refused(
    files, trained_bert, zhtag, tmp_path, keys, source, has_heads, cause
):
    recipe, base = write_recipe(tmp_path, files, keys, source), trained_bert if has_heads else files / "bert"
    with pytest.raises(SystemExit, match=cause):
        zhtag("train", "--recipe", recipe, "--base", base, "--out", tmp_path / "m")


@pytest.mark.parametrize(
    "command",
    [
        "train --task ner={0}/drugs.jsonl --head crf",
        "train --task ner={0}/drugs.jsonl --adapter",
        "train --task ner={0}/drugs.jsonl --embeddings pinyin",
        "train --task ner={0}/drugs.jsonl --base-layers 1",
        "train --task ner={0}/drugs.jsonl --recipe {1}/lexicon.toml",
        "pretrain {0}/raw.txt --masking char",
    ],
)
def test_what_needs_a_transformer_starts_from_bert(files, zhtag, tmp_path, monkeypatch, command):
    def stop(model):
        raise InputError(f"asked for {model.repository}")

    monkeypatch.setattr(bases, "load_published", stop)
    (tmp_path / "lexicon.toml").write_text("[lexicon]")
    with pytest.raises(SystemExit, match="asked for google-bert/bert-base-chinese"):
        zhtag(command.format(files, tmp_path), "--out", tmp_path / "m")


def test_pretraining_keeps_the_first_layers_too(files, zhtag, tmp_path):
    zhtag(
        f"pretrain {files}/raw.txt --masking char --base {files}/bert --base-layers 1 --steps 1 --out {tmp_path}/m"
    )
    assert load_checkpoint(tmp_path / "m").config.num_hidden_layers == 1
