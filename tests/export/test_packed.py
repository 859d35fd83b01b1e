"""The packed graph, on the CPU. Only its attention operator is replaced."""

import shutil

import numpy as np
import pytest

from tiny import tiny_checkpoint
from zhtag import ModelError
from zhtag.model.backends import OFFSETS, STARTS, PackedBackend
from zhtag.model.folder import PACKED, open_folder
from zhtag.model.probe import difference
from zhtag.model.session import Session
from zhtag_export.convert.folder import export
from zhtag_export.convert.twin import run_twin


@pytest.mark.parametrize("lengths", [[3], [32], [9, 9, 9], [32, 3, 17, 4, 31], [3, 20], [3] * 40 + [5]])
def test_it_agrees_with_the_padded_graph(tiny, lengths):
    rows = np.random.default_rng(0).integers(4, 3000, (len(lengths), max(lengths)), np.int32)
    rows[np.arange(max(lengths)) >= np.array(lengths)[:, None]] = 0
    padded = Session(tiny.folder, "cpu", "fp32", 1).run(rows, list(tiny.manifest.heads))
    assert difference(run_twin(tiny.folder, rows), padded, rows) < 0.01


def test_one_head_is_the_same_alone_as_among_all(tiny):
    rows = np.array([[2, 9, 8, 3], [2, 7, 3, 0]], np.int32)
    among_all = dict(zip(tiny.manifest.heads, run_twin(tiny.folder, rows), strict=True))
    assert np.array_equal(run_twin(tiny.folder, rows, ["ner"])[0], among_all["ner"])


def test_its_inputs_are_as_the_operator_defines_them(tiny):
    inputs = PackedBackend(tiny.folder).inputs(np.array([[7, 0, 0, 0], [7, 7, 0, 0], [7, 7, 7, 7]], np.int32))
    assert inputs[OFFSETS].tolist() == [[0, 4, 5, 8], [9, 10, 11, 1], [2, 3, 6, 7]]
    assert inputs[STARTS].tolist() == [0, 1, 3, 7]


def test_export_refuses_one_whose_rows_run_into_each_other(tmp_path, monkeypatch):
    def shifted(backend, rows, inputs=PackedBackend.inputs):
        given = inputs(backend, rows)
        given[STARTS][1] -= 5
        return given

    monkeypatch.setattr(PackedBackend, "inputs", shifted)
    with pytest.raises(ModelError, match="the packed graph differs"):
        export(tiny_checkpoint(), tmp_path / "model")


def test_a_damaged_one_is_named(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    (folder / PACKED).write_bytes(b"")
    with pytest.raises(ModelError, match=PACKED):
        open_folder(folder)
