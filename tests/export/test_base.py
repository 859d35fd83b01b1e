"""`zhtag export base`, with a tiny encoder and adapter in the place of the real ones."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file, save_file

from zhtag import ModelError, Tagger
from zhtag.model.folder import EDGES, MANIFEST, WEIGHTS, digest, open_folder
from zhtag.model.names import adapter_path
from zhtag_export.convert import base
from zhtag_export.network.adapters import read_adapter
from zhtag_export.network.published import BERT_BASE, Published

REVISION = "1" * 40
WITHOUT_TORCH = """
import json, pathlib, sys
sys.modules["torch"] = None
from zhtag.cli.main import main
from zhtag_export.convert import base
base.BERT_BASE = type(base.BERT_BASE)(**json.loads(sys.argv[1]))
base.adapter_path = lambda: pathlib.Path(sys.argv[2])
main(["export", "base"])
"""


@pytest.fixture(scope="module")
def parts(files, zhtag, tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    encoder = shutil.copytree(files / "bert", folder / "hub/models--tiny--bert/snapshots" / REVISION)
    tensors = load_file(encoder / "model.safetensors")
    as_published = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): each
        for name, each in tensors.items()
    }
    save_file(as_published, encoder / "model.safetensors")
    tasks = f"ner={files}/drugs.jsonl", f"fine={files}/words.txt"
    zhtag(
        "train", "--adapter", "--task", *tasks, "--base", files / "bert", "--steps", 4, "--out", folder / "a"
    )
    published = Published("tiny/bert", REVISION, {name: digest(encoder / name) for name in BERT_BASE.files})
    return folder, encoder, published


@pytest.fixture
def tiny(parts, monkeypatch, tmp_path):
    folder, encoder, published = parts
    adapter = shutil.copytree(folder / "a", tmp_path / "adapter")
    monkeypatch.setattr(base, "BERT_BASE", published)
    monkeypatch.setattr(base, "adapter_path", lambda: adapter)
    monkeypatch.setenv("ZHTAG_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return adapter, shutil.copytree(encoder, tmp_path / "encoder")


def test_base_is_made_offline_without_torch_and_is_then_found_by_name(parts, tiny, zhtag, tmp_path):
    (folder, _, published), (adapter, _) = parts, tiny
    with pytest.raises(ModelError, match="run `zhtag export base`"):
        Tagger.load("base")
    variables = os.environ | {"HF_HUB_CACHE": str(folder / "hub"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", WITHOUT_TORCH, json.dumps(vars(published)), adapter]
    ended = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert "zhtag serve --model base" in ended.stdout, ended.stderr
    zhtag("export", adapter, "--out", tmp_path / "by-torch")
    manifest = Tagger.load("base", "cpu").manifest
    assert manifest.name == "zhtag-base" and "packed.onnx" in manifest.files
    assert "research use only" in manifest.terms and list(manifest.joined) == ["fine"]
    assert manifest.files[WEIGHTS] == digest(tmp_path / "by-torch" / WEIGHTS)


def test_it_stands_alone_and_may_be_made_again(tiny, zhtag, tmp_path):
    for _ in range(2):
        zhtag("export", "base", "--base", tiny[1], "--out", tmp_path / "m")
    folder = open_folder(tmp_path / "m")
    assert {each.name for each in folder.path.iterdir()} == {MANIFEST, *folder.manifest.files}
    assert EDGES not in folder.manifest.files and len(folder.lexicon) > 0


def test_a_local_copy_must_be_the_published_one(tiny, zhtag, tmp_path):
    _, encoder = tiny
    zhtag("export", "base", "--base", encoder, "--out", tmp_path / "m")
    assert Tagger.load(tmp_path / "m", "cpu").schemas["ner"] == ["DRUG"]
    with (encoder / "model.safetensors").open("ab") as file:
        file.write(b" ")
    with pytest.raises(SystemExit, match=r"model\.safetensors is not the file of tiny/bert"):
        zhtag("export", "base", "--base", encoder)
    (encoder / "vocab.txt").unlink()
    with pytest.raises(SystemExit, match=r"lacks vocab\.txt"):
        zhtag("export", "base", "--base", encoder)
    assert not (tmp_path / "cache/models/base").exists()


def test_the_bundled_adapter_is_finished_and_each_of_its_heads_can_be_joined():
    card, _ = read_adapter(adapter_path())
    assert card.finished and card.base == BERT_BASE.repository
    partner = open_folder(base.PARTNER).manifest
    assert card.heads.keys() == base.MIXES.keys()
    for name, head in card.heads.items():
        assert set(head.labels) <= set(partner.heads[name].labels), name


def test_an_unfinished_adapter_is_not_offered(tiny, zhtag):
    card = tiny[0] / "adapter.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"finished": False}))
    with pytest.raises(SystemExit, match="training is unfinished"):
        zhtag("export", "base")


def test_a_folder_named_base_wins_and_needs_out(parts, tiny, zhtag, tmp_path, capsys):
    tiny[0].rename(tmp_path / "base")
    with pytest.raises(SystemExit, match="2"):
        zhtag("export", "base")
    assert "required: --out" in capsys.readouterr().err
