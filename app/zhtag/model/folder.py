"""Opening a model folder, and refusing one that is damaged or too new."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import ValidationError

from zhtag.errors import ModelError
from zhtag.model.manifest import FORMAT_VERSION, Manifest, Precision
from zhtag.text.arrays import Ids

MANIFEST = "manifest.json"
CHARACTERS = "char_ids.npz"
WEIGHTS = "weights.safetensors"
CONFIG = "config.json"
GRAPHS: dict[Precision, str] = {precision: f"{precision}.onnx" for precision in get_args(Precision)}
FILES = (CHARACTERS, WEIGHTS, CONFIG, *GRAPHS.values())
BUNDLED_VARIABLE = "ZHTAG_BUNDLED"  # Puts an earlier release's model in the bundled one's place.


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    character_ids: Ids


def bundled_path() -> Path:
    if earlier := os.environ.get(BUNDLED_VARIABLE):
        return Path(earlier)
    package = Path(__file__).resolve().parents[1]
    # A wheel holds the model inside the package; a checkout keeps it in models/.
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1] / "models/default"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_character_ids(path: Path) -> Ids:
    with path.open("rb") as file, np.load(file) as archive:
        return np.asarray(archive["ids"], np.int32)


def open_folder(path: str | Path | None = None) -> ModelFolder:
    """The folder at `path`, or the bundled model."""
    path = bundled_path() if path is None else Path(path)
    manifest = _read_manifest(path)
    for name in FILES:
        try:
            intact = digest(path / name) == manifest.files.get(name)
        except OSError as error:
            raise ModelError(f"model folder {path} is damaged: {name}: {error.strerror}") from None
        if not intact:
            raise ModelError(f"model folder {path} is damaged: {name} does not match its checksum")
    return ModelFolder(path, manifest, read_character_ids(path / CHARACTERS))


def _read_manifest(path: Path) -> Manifest:
    try:
        fields = json.loads((path / MANIFEST).read_bytes())
        version = fields["format_version"]
        # Before any other field, since a newer format may have changed them.
        if version > FORMAT_VERSION:
            raise ModelError(
                f"model folder {path} has format version {version}, and this zhtag reads up to "
                f"{FORMAT_VERSION}: upgrade zhtag"
            )
        return Manifest.model_validate(fields)
    except OSError as error:
        hint = "; `zhtag export` makes one from a checkpoint" if (path / CONFIG).exists() else ""
        raise ModelError(f"{path} is not a model folder: {MANIFEST}: {error.strerror}{hint}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, KeyError, TypeError):
        cause = "not JSON with a format_version"
    raise ModelError(f"model folder {path} is damaged: {MANIFEST}: {cause}")
