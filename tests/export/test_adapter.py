import json
import logging
import shutil

import pytest
import torch
from safetensors.numpy import load_file

from tiny import tiny_checkpoint, write_bert
from zhtag import Tagger
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.evaluation.scoring import compare, overall
from zhtag_export.network.adapters import AdapterCard, add_adapter, merged
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import AdapterSettings


def options(files, base):
    return (
        "train",
        "--adapter",
        "--task",
        f"ner={files}/drugs.jsonl",
        "--base",
        base,
        "--learning-rate",
        5e-3,
        "--steps",
        80,
    )


def test_an_adapter_goes_on_from_its_own_folder_alone_and_merges_into_its_base(
    files, zhtag, interrupted, tmp_path, caplog
):
    interrupted(*options(files, files / "bert"), "--out", tmp_path / "first/a", step=30)
    # Another machine has only the adapter, and the base at another path.
    adapter, base = (
        shutil.copytree(tmp_path / "first/a", tmp_path / "a"),
        shutil.copytree(files / "bert", tmp_path / "bert"),
    )
    with pytest.raises(SystemExit, match="unfinished, at step 30"):
        zhtag("export", adapter, "--out", tmp_path / "m")
    with pytest.raises(SystemExit, match="unfinished run with other options"):
        zhtag(*options(files, base), "--seed", 1, "--out", adapter)
    with caplog.at_level(logging.INFO):
        zhtag(*options(files, base), "--out", adapter)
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
    command = (*options(files, files / "bert")[:-1], 6)
    interrupted(*command, "--out", tmp_path / "stopped", step=3)
    for out in ("stopped", "whole"):
        zhtag(*command, "--out", tmp_path / out)
    stopped, whole = ((tmp_path / out / "adapter.safetensors").read_bytes() for out in ("stopped", "whole"))
    assert stopped == whole and json.loads((tmp_path / "whole/adapter.json").read_text())["finished"]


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
