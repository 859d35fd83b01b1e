"""Opening a model folder, and refusing one that is damaged or too new."""

import hashlib
import io
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import ValidationError

from zhtag.errors import ModelError
from zhtag.model.manifest import FORMAT_VERSION, Architecture, Manifest, Precision
from zhtag.text.arrays import Ids
from zhtag.text.lexicon import Lexicon

MANIFEST = "manifest.json"
CHARACTERS = "char_ids.npz"
WEIGHTS = "weights.safetensors"
CONFIG = "config.json"
LEXICON = "lexicon.npz"
# A transformer's graph for CUDA. A folder may lack it, and earlier releases ignore it.
PACKED = "packed.onnx"
GRAPHS: dict[Precision, str] = {precision: f"{precision}.onnx" for precision in get_args(Precision)}
FILES = (CHARACTERS, WEIGHTS, CONFIG, *GRAPHS.values())
BUNDLED_VARIABLE = "ZHTAG_BUNDLED"  # Puts an earlier release's model in the place of `news` and the default.
# Each bundled model's folder in a wheel's package, and in a checkout.
_BUNDLED = {"fast": ("bundled_fast", "models/fast"), "news": ("bundled", "models/default")}
DEFAULT_MODEL = "fast"
BASE = "base"  # Too large to bundle, so `zhtag export base` makes it in the cache.


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    character_ids: Ids
    lexicon: Lexicon | None = None  # A transformer has none.


def _shipped(installed: str, checked_out: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    return package / installed if (package / installed).is_dir() else package.parents[1] / checked_out


def bundled_path(name: str = "news") -> Path:
    if name == "news" and (earlier := os.environ.get(BUNDLED_VARIABLE)):
        return Path(earlier)
    return _shipped(*_BUNDLED[name])


def adapter_path() -> Path:
    """What `base` is made from."""
    return _shipped("base_adapter", "models/base")


def default_cache() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("ZHTAG_CACHE") or caches / "zhtag")


def base_path() -> Path:
    return default_cache() / "models" / BASE


def default_path() -> Path:
    """What is served when no model is named: `open_folder(model or default_path())`."""
    return bundled_path("news" if os.environ.get(BUNDLED_VARIABLE) else DEFAULT_MODEL)


def model_path(model: str | Path) -> Path:
    """A folder, or the model of that name. A folder that exists wins."""
    name = str(model)
    if name not in (*_BUNDLED, BASE) or Path(model).is_dir():
        return Path(model)
    if name != BASE:
        return bundled_path(name)
    if not base_path().is_dir():
        raise ModelError(f"the model {BASE} is not in {base_path().parent} yet: run `zhtag export {BASE}`")
    return base_path()


def folder_files(architecture: Architecture) -> tuple[str, ...]:
    """Those that every folder must have."""
    return (*FILES, LEXICON) if architecture == "lexicon" else FILES


def _stored_files(manifest: Manifest) -> tuple[str, ...]:
    """All of one folder's files, but for the manifest."""
    names = folder_files(manifest.architecture)
    return (*names, PACKED) if PACKED in manifest.files else names


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_checked(path: Path, manifest: Manifest, name: str) -> bytes:
    """Checks the very bytes that will be used, since a copy over the folder may be under way."""
    try:
        content = (path / name).read_bytes()
    except OSError as error:
        raise ModelError(f"model folder {path} is damaged: {name}: {error.strerror}") from None
    if hashlib.sha256(content).hexdigest() != manifest.files[name]:
        raise ModelError(f"model folder {path} has changed since it was opened: {name}")
    return content


def read_character_ids(path: Path) -> Ids:
    return _character_ids(path.read_bytes())


def read_lexicon(path: Path) -> Lexicon:
    return _lexicon(path.read_bytes())


def _character_ids(content: bytes) -> Ids:
    with np.load(io.BytesIO(content)) as archive:
        return np.asarray(archive["ids"], np.int32)


def _lexicon(content: bytes) -> Lexicon:
    with np.load(io.BytesIO(content)) as archive:
        return Lexicon.from_arrays(archive)


def open_folder(path: str | Path | None = None) -> ModelFolder:
    """A folder, or a model by its name. With neither, `news`, which training starts from."""
    path = bundled_path() if path is None else model_path(path)
    manifest = _read_manifest(path)
    names = _stored_files(manifest)
    for name in names:
        try:
            intact = digest(path / name) == manifest.files.get(name)
        except OSError as error:
            raise ModelError(f"model folder {path} is damaged: {name}: {error.strerror}") from None
        if not intact:
            raise ModelError(f"model folder {path} is damaged: {name} does not match its checksum")
    lexicon = _lexicon(read_checked(path, manifest, LEXICON)) if LEXICON in names else None
    return ModelFolder(path, manifest, _character_ids(read_checked(path, manifest, CHARACTERS)), lexicon)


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
        if not path.exists():
            hint = f"; the bundled models are {' and '.join(_BUNDLED)}"
        raise ModelError(f"{path} is not a model folder: {MANIFEST}: {error.strerror}{hint}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, KeyError, TypeError):
        cause = "not JSON with a format_version"
    raise ModelError(f"model folder {path} is damaged: {MANIFEST}: {cause}")
