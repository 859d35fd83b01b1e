import json
import shutil

import pytest
import torch
from safetensors.numpy import load_file

from tiny import tiny_checkpoint, write_bert
from zhtag import Tagger
from zhtag.text.folding import folds
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.evaluation.scoring import compare, overall
from zhtag_export.network import characters
from zhtag_export.network.adapters import AdapterCard, add_adapter, merged
from zhtag_export.network.bases import load_base
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import AdapterSettings


def options(files, base, steps=80):
    return (
        f"train --adapter --task ner={files}/drugs.jsonl --base {base} --learning-rate 5e-3 --steps {steps}"
    )


def change_card(adapter, **fields):
    card = adapter / "adapter.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | fields))


@pytest.fixture
def other_opencc(monkeypatch):
    """Makes two characters of the base one, as a new table of scripts might."""
    changed = folds().copy()
    changed[ord("箱")] = ord("冰")
    return lambda: monkeypatch.setattr(characters, "folds", lambda: changed)


def test_an_adapter_goes_on_from_its_own_folder_alone_and_merges_into_its_base(
    files, zhtag, interrupted, tmp_path, caplog
):
    interrupted(options(files, files / "bert"), "--out", tmp_path / "first/a", step=30)
    # Another machine has only the adapter, and the base at another path.
    adapter, base = (
        shutil.copytree(tmp_path / "first/a", tmp_path / "a"),
        shutil.copytree(files / "bert", tmp_path / "bert"),
    )
    with pytest.raises(SystemExit, match="unfinished, at step 30"):
        zhtag("export", adapter, "--out", tmp_path / "m")
    with pytest.raises(SystemExit, match="unfinished run with other options"):
        zhtag(options(files, base), "--seed", 1, "--out", adapter)
    zhtag(options(files, base), "--out", adapter)
    assert "resuming at step 30" in caplog.text

    tensors = load_file(adapter / "adapter.safetensors")
    assert (
        all("lora_" in name or name.startswith("heads.") for name in tensors)
        and len(tensors) == 2 * 6 * 2 + 2
    )
    assert {str(each.dtype) for each in tensors.values()} == {"float16"}
    shutil.rmtree(base)
    with pytest.raises(SystemExit, match="is not the base"):
        zhtag("export", adapter, "--base", write_bert(tmp_path / "other", "你好"), "--out", tmp_path / "m")
    zhtag("export", adapter, "--base", files / "bert", "--out", tmp_path / "m")
    compared = compare(Tagger.load(tmp_path / "m", "cpu"), "ner", read_corpus(files / "drugs.jsonl"))
    assert overall(compared).f1 > 45  # An adapter of 20 steps scores under 10.


def test_an_interruption_on_one_machine_changes_nothing(files, zhtag, interrupted, tmp_path):
    command = options(files, files / "bert", steps=6)
    interrupted(command, "--out", tmp_path / "stopped", step=3)
    for out in ("stopped", "whole"):
        zhtag(command, "--out", tmp_path / out)
    stopped, whole = ((tmp_path / out / "adapter.safetensors").read_bytes() for out in ("stopped", "whole"))
    assert stopped == whole and json.loads((tmp_path / "whole/adapter.json").read_text())["finished"]


def test_an_adapter_resumes_and_merges_after_an_upgrade_of_opencc(
    files, zhtag, interrupted, other_opencc, tmp_path, caplog
):
    command = options(files, files / "bert", steps=4)
    interrupted(command, "--out", tmp_path / "a", step=2)
    shutil.rmtree(tmp_path / "a.unfinished")
    before = load_base(str(files / "bert")).digest()
    other_opencc()
    assert load_base(str(files / "bert")).digest() != before
    zhtag(command, "--out", tmp_path / "a")
    assert "resuming at step 2" in caplog.text
    zhtag(f"export {tmp_path}/a --out {tmp_path}/m")
    assert Tagger.load(tmp_path / "m").schemas["ner"] == ["DRUG"]


def test_an_adapter_of_format_1_opens_and_its_error_has_the_step_after_an_upgrade_of_opencc(
    files, zhtag, other_opencc, tmp_path
):
    export = f"export {tmp_path}/a --out {tmp_path}/m"
    zhtag(options(files, files / "bert", steps=1), "--out", tmp_path / "a")
    change_card(tmp_path / "a", format_version=1, base_digest=load_base(str(files / "bert")).digest())
    zhtag(export)
    other_opencc()
    with pytest.raises(SystemExit, match='set "base_digest" in') as refusal:
        zhtag(export)
    change_card(tmp_path / "a", base_digest=str(refusal.value).split('"')[-2])
    zhtag(export)


def test_an_adapter_over_news_opens_with_the_folder_that_its_error_names(
    files, trained_bert, zhtag, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(trained_bert, "models/default")
    zhtag(f"train --adapter --task own={files}/drugs.jsonl --base models/default --steps 1 --out a")
    change_card(
        tmp_path / "a", format_version=1, base="news", base_digest=load_base("models/default").digest()
    )
    for base in ("", f"--base {files}/bert"):
        with pytest.raises(SystemExit, match=r"git archive 8772dbf models/default .* --base models/default"):
            zhtag("export a --out m", base)
    zhtag("export a --out m --base models/default")
    assert list(Tagger.load("m").manifest.heads) == ["ner", "fine", "own"]


def test_merged_weights_compute_what_the_adapted_network_does():
    base, settings = tiny_checkpoint(), AdapterSettings(rank=4, alpha=12)
    network = Network.from_checkpoint(base)
    add_adapter(network, settings, 1)
    tensors = {
        name: each.detach().normal_(0, 0.1).numpy()
        for name, each in network.named_parameters()
        if "lora_" in name
    }
    card = AdapterCard(
        base="", base_digest="", base_layers=None, settings=settings, heads={}, head_style="softmax"
    )
    rows = torch.arange(2, 30)[None]
    after = Network.from_checkpoint(merged(card, tensors, base))(rows)["pos"]
    torch.testing.assert_close(after, network.eval()(rows)["pos"], atol=1e-4, rtol=0)
    assert (after - Network.from_checkpoint(base)(rows)["pos"]).abs().max() > 0.1
