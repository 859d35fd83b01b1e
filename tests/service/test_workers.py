from pathlib import Path

import pytest

from zhtag.model.folder import open_folder
from zhtag.service.engine.workers import copy_model


@pytest.mark.parametrize("name", [None, "fast"])
def test_the_workers_copy_is_the_default_model_or_the_one_named(name, tmp_path):
    copy_model(name and Path(name), tmp_path / "copy")
    original = open_folder(name)
    assert open_folder(tmp_path / "copy").manifest == original.manifest
