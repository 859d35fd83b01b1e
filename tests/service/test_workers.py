from pathlib import Path

import pytest

from zhtag.model.folder import bundled_path, default_path, open_folder
from zhtag.service.engine.workers import copy_model


@pytest.mark.parametrize("name", [None, "news"])
def test_the_workers_copy_is_the_default_model_or_the_one_named(name, tmp_path):
    copy_model(name and Path(name), tmp_path / "copy")
    original = open_folder(bundled_path(name) if name else default_path())
    assert open_folder(tmp_path / "copy").manifest == original.manifest
