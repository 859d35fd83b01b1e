import json
from collections import Counter

import numpy as np
import onnx
import pytest
from safetensors.numpy import load_file

from tiny import tiny_checkpoint, tiny_lexicon_checkpoint
from zhtag import FileError, ModelError
from zhtag.cli.main import main
from zhtag.model.folder import WEIGHTS, open_folder
from zhtag.model.manifest import FORMAT_VERSION
from zhtag.model.names import bundled_path
from zhtag_export.convert import transformer_graph as graph
from zhtag_export.convert.folder import export
from zhtag_export.convert.parity import check_parity
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint


@pytest.mark.parametrize("make", [tiny_lexicon_checkpoint, tiny_checkpoint])
def test_a_checkpoint_becomes_a_folder_of_the_current_format(tmp_path, capsys, make):
    checkpoint = make()
    save_checkpoint(checkpoint, tmp_path / "checkpoint")
    main(["export", str(tmp_path / "checkpoint"), "--out", str(tmp_path / "new/model")])
    assert "int8" in capsys.readouterr().out
    folder = open_folder(tmp_path / "new/model")
    assert (folder.manifest.format_version, folder.manifest.heads) == (FORMAT_VERSION, checkpoint.heads)
    assert check_parity(checkpoint, folder)["fp32"] < 0.1


def test_a_transformers_graphs_are_fused(tiny_folder):
    layers = load_checkpoint(tiny_folder).config.num_hidden_layers
    for name, attention in (("fp16", "Attention"), ("fp32", "Attention"), ("int8", "MultiHeadAttention")):
        counts = Counter(node.op_type for node in onnx.load(tiny_folder / f"{name}.onnx").graph.node)
        assert (counts[attention], counts["BiasGelu"], counts["Softmax"]) == (layers, layers, 0)


def test_the_bundled_graphs_agree_with_torch():
    errors = check_parity(load_checkpoint(bundled_path()), open_folder())
    assert errors["fp32"] < 1e-4 and errors["fp16"] < 0.01 and errors["int8"] < 0.05


def test_no_pair_of_weights_can_saturate_a_cpu_without_vnni(tiny_folder):
    for folder, layers in ((bundled_path(), "encoder.convolutions."), (tiny_folder, "bert.encoder.")):
        weights = load_file(folder / WEIGHTS)
        matrices = [each for name, each in weights.items() if name.startswith(layers) and each.ndim == 2]
        largest = max(np.abs(each[:, ::2].astype(int) + each[:, 1::2]).max() for each in matrices)
        assert largest * 255 <= 32767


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
    export(tiny_lexicon_checkpoint(), tmp_path / "model", "old")
    export(tiny_lexicon_checkpoint(), tmp_path / "model", "new")
    (tmp_path / "model/notes.txt").write_text("mine")
    with pytest.raises(FileError, match=r"it holds notes\.txt"):
        export(tiny_lexicon_checkpoint(), tmp_path / "model", "newer")
    assert open_folder(tmp_path / "model").manifest.name == "new"
    assert (tmp_path / "model/notes.txt").read_text() == "mine"
    with pytest.raises(FileError, match="not a model folder"):
        export(tiny_lexicon_checkpoint(), tmp_path)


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
