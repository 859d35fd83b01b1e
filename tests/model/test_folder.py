import json
import shutil

import pytest

from zhtag import ModelError, Tagger
from zhtag.model.folder import FILES, MANIFEST, bundled_path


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
        ({"heads": {"ner": {"kind": "entities", "labels": ["O", "B-X"]}}}, "heads.ner"),
    ],
)
def test_a_wrong_manifest_is_refused(folder, fields, message):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_text()) | fields))
    with pytest.raises(ModelError, match=message):
        Tagger.load(folder)


def test_a_copy_loads_from_any_path(folder, tiny):
    assert Tagger.load(folder, "cpu").analyze("北京") == tiny.analyze("北京")


def test_the_bundled_model_stays_small():
    assert sum(path.stat().st_size for path in bundled_path().parent.rglob("*")) < 30_000_000
