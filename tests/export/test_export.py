import json
from collections import Counter

import numpy as np
import onnx
import pytest
from safetensors.numpy import load_file

from tiny import tiny_checkpoint
from zhtag import FileError, ModelError, Tagger
from zhtag.cli.main import main
from zhtag.model.folder import WEIGHTS, open_folder
from zhtag.model.names import bundled_path
from zhtag_export.convert import transformer_graph as graph
from zhtag_export.convert.folder import export
from zhtag_export.convert.parity import check_parity
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint


def test_a_checkpoint_becomes_a_folder(tmp_path, tiny, capsys):
    save_checkpoint(tiny_checkpoint(), tmp_path / "checkpoint")
    main(["export", str(tmp_path / "checkpoint"), "--out", str(tmp_path / "new/model")])
    assert "int8" in capsys.readouterr().out
    assert Tagger.load(tmp_path / "new/model", "cpu").analyze("他在北京") == tiny.analyze("他在北京")


def test_the_bundled_graphs_are_fused_and_agree_with_transformers():
    checkpoint = load_checkpoint(bundled_path())
    layers = checkpoint.config.num_hidden_layers
    for name, attention in (("fp16", "Attention"), ("fp32", "Attention"), ("int8", "MultiHeadAttention")):
        counts = Counter(node.op_type for node in onnx.load(bundled_path() / f"{name}.onnx").graph.node)
        assert (counts[attention], counts["BiasGelu"], counts["Softmax"]) == (layers, layers, 0)
    errors = check_parity(checkpoint, open_folder())
    assert errors["fp32"] < 1e-4 and errors["fp16"] < 0.01 and errors["int8"] < 0.05


def test_no_pair_of_weights_can_saturate_a_cpu_without_vnni():
    matrices = [
        each
        for name, each in load_file(bundled_path() / WEIGHTS).items()
        if "encoder" in name and each.ndim == 2
    ]
    assert max(np.abs(each[:, ::2].astype(int) + each[:, 1::2]).max() for each in matrices) * 255 <= 32767


def test_a_wrong_graph_is_caught_and_the_old_folder_stays(tmp_path, monkeypatch):
    export(tiny_checkpoint(), tmp_path / "model", "old")
    monkeypatch.setattr(
        graph, "_projections", lambda name: [f"{name}.{part}" for part in ("key", "query", "value")]
    )
    with pytest.raises(ModelError, match="differs from transformers"):
        export(tiny_checkpoint(), tmp_path / "model", "new")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert open_folder(tmp_path / "model").manifest.name == "old"


def test_export_destroys_none_of_the_users_files(tmp_path):
    export(tiny_checkpoint(), tmp_path / "model", "old")
    export(tiny_checkpoint(), tmp_path / "model", "new")
    (tmp_path / "model/notes.txt").write_text("mine")
    with pytest.raises(FileError, match=r"it holds notes\.txt"):
        export(tiny_checkpoint(), tmp_path / "model", "newer")
    assert open_folder(tmp_path / "model").manifest.name == "new"
    assert (tmp_path / "model/notes.txt").read_text() == "mine"
    with pytest.raises(FileError, match="not a model folder"):
        export(tiny_checkpoint(), tmp_path)


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", {"model_type": "electra"}, "electra"),
        ("config.json", {"num_hidden_layers": 3}, "layer.2"),
        ("tagger.json", {"window": 512}, "window 512"),
        ("model.safetensors", None, "model.safetensors"),
        ("char_ids.npz", None, "char_ids.npz"),
    ],
)
def test_a_bad_checkpoint_is_refused_by_name(tmp_path, file, change, cause):
    save_checkpoint(tiny_checkpoint(), tmp_path)
    path = tmp_path / file
    path.write_bytes(
        json.dumps(json.loads(path.read_text()) | change).encode() if change else path.read_bytes()[:99]
    )
    with pytest.raises(ModelError, match=cause):
        export(load_checkpoint(tmp_path), tmp_path / "out")
    assert not (tmp_path / "out").exists()
