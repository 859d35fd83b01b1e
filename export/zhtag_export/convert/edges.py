"""Adding edge networks to a model folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zhtag.model.folder import EDGES, MANIFEST, digest, open_folder
from zhtag.model.manifest import FORMAT_VERSION


def write_edges(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    manifest = open_folder(path).manifest
    np.savez_compressed(path / EDGES, allow_pickle=False, **arrays)
    files = manifest.files | {EDGES: digest(path / EDGES)}
    (path / MANIFEST).write_bytes(replace(manifest, format_version=FORMAT_VERSION, files=files).to_json())
