import io
import json
import shutil

import numpy as np
import pytest

from servers import ROOT
from zhtag import ModelError, Tagger
from zhtag.model.archives import read_only_arrays
from zhtag.model.folder import FILES, JOINED_FILES, MANIFEST, open_folder
from zhtag.model.names import bundled_path
from zhtag_export.network.checkpoint import load_checkpoint


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "模型 copy")


@pytest.mark.parametrize("name", [*FILES, MANIFEST])
@pytest.mark.parametrize(
    "damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-9])]
)
def test_a_damaged_file_is_named(folder, name, damage):
    damage(folder / name)
    with pytest.raises(ModelError, match=f"模型 copy.*{name}"):
        Tagger.load(folder)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 99, "heads": "anything"}, "format version 99.*upgrade"),
        ({"heads": {"ner": {"kind": "entities", "labels": ["O", "B-X"]}}}, "B- and I- of each type"),
    ],
)
def test_a_wrong_manifest_is_refused(folder, fields, message):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_text()) | fields))
    with pytest.raises(ModelError, match=message):
        Tagger.load(folder)


def test_a_copy_loads_from_any_path(tiny, tmp_path):
    folder = shutil.copytree(tiny.folder.path, tmp_path / "模型 copy")
    assert Tagger.load(folder, "cpu").analyze("北京") == tiny.analyze("北京")


@pytest.mark.parametrize("model", sorted((ROOT / "models").glob("*/")), ids=lambda path: path.name)
def test_a_bundled_model_stays_small(model):
    assert sum(path.stat().st_size for path in model.iterdir()) <= 22_000_000


def test_a_model_is_found_by_name_unless_a_folder_has_that_name(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert open_folder("fast").path == open_folder().path == bundled_path("fast")
    with pytest.raises(ModelError, match="the models that have names are fast"):
        open_folder("quick")
    shutil.copytree(tiny_folder, "fast")
    assert open_folder("fast").manifest == open_folder(tiny_folder).manifest


def test_a_folder_of_format_1_gives_what_it_always_gave():
    tagger = Tagger.load(ROOT / "tests/data/format-1", "cpu", precision="fp32")
    text = "林晓舟昨天从杭州飞到成都。"
    result, entities = tagger.segment(text, pos=True), tagger.ner(text).entities
    assert tagger.manifest.format_version == 1
    assert (result.words, result.pos) == ([text[:-1], "。"], ["i", "w"])
    assert [each.text for each in entities[:7]] == ["林", "晓舟昨天从杭", "州", "飞", "到", "成", "都"]
    assert (entities[0].label, entities[0].score) == ("PER", pytest.approx(0.7897, abs=1e-3))
    assert list(load_checkpoint(tagger.folder.path).heads) == list(tagger.manifest.heads)


def test_a_folder_of_format_2_gives_what_it_always_gave():
    tagger = Tagger.load(ROOT / "tests/data/format-2", "cpu", precision="fp32")
    text = "林晓舟昨天从杭州飞到成都。"
    assert tagger.manifest.format_version == 2 and tagger.manifest.syllables
    assert tagger.segment(text).words[:6] == ["林晓", "舟昨", "天从", "杭州", "飞", "到"]
    assert [each.score for each in tagger.ner(text).entities[:2]] == pytest.approx([0.4431, 0.8309], abs=1e-3)
    assert "transitions.ner" in load_checkpoint(tagger.folder.path).tensors


def test_a_folder_of_format_3_gives_what_it_always_gave():
    tagger = Tagger.load(ROOT / "tests/data/format-3", "cpu", precision="fp32")
    text = "林晓舟昨天从杭州飞到成都"
    assert (tagger.manifest.format_version, tagger.manifest.architecture) == (3, "lexicon")
    assert tagger.segment(text).words == ["林晓", "舟昨", "天", "从杭", "州飞", "到", "成", "都"]
    assert [each.score for each in tagger.ner(text).entities[:2]] == pytest.approx([0.3628, 0.201], abs=1e-3)
    assert len(load_checkpoint(tagger.folder.path).lexicon) == 9


def test_a_folder_of_format_4_gives_what_it_always_gave():
    tagger = Tagger.load(ROOT / "tests/data/format-4", "cpu", precision="fp32")
    text = "林晓舟昨天从杭州飞到成都"
    assert (tagger.manifest.format_version, tagger.manifest.terms) == (4, "For tests.")
    assert tagger.segment(text).words == ["林晓舟昨天从杭州飞", "到成", "都"]
    assert [each.score for each in tagger.ner(text).entities[:2]] == pytest.approx([0.3628, 0.201], abs=1e-3)
    assert load_checkpoint(tagger.folder.path).edges["names.heads"].tolist() == ["ner"]


def test_a_joined_folder_gives_what_it_always_gave():
    tagger = Tagger.load(ROOT / "tests/data/format-4-joined", "cpu", precision="fp32")
    text = "林晓舟昨天从杭州飞到成都"
    entities = tagger.ner(text).entities
    assert (tagger.manifest.format_version, list(tagger.manifest.joined)) == (4, ["fine", "ner"])
    # Neither of its two networks answers so alone.
    assert tagger.segment(text).words == ["林", "晓舟", "昨天从", "杭州飞到成都"]
    assert [each.text for each in entities] == ["林", "晓", "舟", "昨天", "从", "杭州", "到成", "都"]
    assert [each.score for each in entities[:2]] == pytest.approx([0.5801, 0.5773], abs=1e-3)
    assert set(load_checkpoint(tagger.folder.path).joined_files) == set(JOINED_FILES)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_is_read_as_numpy_reads_it(save):
    rows = np.arange(6, dtype=np.uint16).reshape(2, 3)
    arrays, file = {"rows": rows, "columns": rows.T, "none": np.zeros(0, np.int32)}, io.BytesIO()
    save(file, **arrays)
    found = read_only_arrays(file.getvalue())
    assert list(found) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(found[name], array, strict=True)
