"""Opening a model folder, and refusing one that is damaged or too new."""

import hashlib
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np

from zhtag.errors import ModelError
from zhtag.model.archives import read_only_arrays
from zhtag.model.manifest import FORMAT_VERSION, Architecture, Manifest, Precision
from zhtag.model.names import BASE, BUNDLED, model_path
from zhtag.text.arrays import Ids
from zhtag.text.lexicon import Lexicon

MANIFEST = "manifest.json"
CHARACTERS = "char_ids.npz"
WEIGHTS = "weights.safetensors"
CONFIG = "config.json"
LEXICON = "lexicon.npz"
EDGES = "edges.npz"  # The edge network. A folder may lack it.
PACKED = "packed.onnx"  # A transformer's graph for CUDA. A folder may lack it.
GRAPHS: dict[Precision, str] = {precision: f"{precision}.onnx" for precision in get_args(Precision)}
FILES = (CHARACTERS, WEIGHTS, CONFIG, *GRAPHS.values())
# The lexicon network that a transformer is joined with.
JOINED_WEIGHTS = f"joined.{WEIGHTS}"
JOINED_GRAPHS = {precision: f"joined.{name}" for precision, name in GRAPHS.items()}
JOINED_FILES = (LEXICON, JOINED_WEIGHTS, *JOINED_GRAPHS.values())


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    character_ids: Ids
    lexicon: Lexicon | None = None  # A transformer has none, unless it is joined.
    # A model with an edge network opens its session late, when the folder may have changed or gone.
    kept_files: dict[str, bytes] = field(default_factory=dict, repr=False)

    def read(self, name: str) -> bytes:
        """A file as it was when the folder was opened."""
        if name in self.kept_files:
            return self.kept_files[name]
        content = _content(self.path, name)
        if not _is_intact(content, name, self.manifest):
            raise ModelError(f"model folder {self.path} has changed since it was opened: {name}")
        return content


def folder_files(architecture: Architecture) -> tuple[str, ...]:
    """Those that every folder must have."""
    return (*FILES, LEXICON) if architecture == "lexicon" else FILES


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(path: Path, name: str) -> bytes:
    try:
        return (path / name).read_bytes()
    except OSError as error:
        raise ModelError(f"model folder {path} is damaged: {name}: {error.strerror}") from None


def _is_intact(content: bytes, name: str, manifest: Manifest) -> bool:
    return hashlib.sha256(content).hexdigest() == manifest.files.get(name)


def read_character_ids(path: Path) -> Ids:
    return _character_ids(path.read_bytes())


def read_lexicon(path: Path) -> Lexicon:
    with np.load(path) as archive:
        return Lexicon(archive)


def _character_ids(content: bytes) -> Ids:
    with np.load(io.BytesIO(content)) as archive:
        return np.asarray(archive["ids"], np.int32)


def open_folder(model: str | Path | None = None) -> ModelFolder:
    """A folder, a model by its name, or the default one."""
    path = model_path(model)
    manifest = _read_manifest(path)
    names = [*folder_files(manifest.architecture), *(JOINED_FILES if manifest.joined else ())]
    names += [name for name in (EDGES, PACKED) if name in manifest.files]
    files = {name: _content(path, name) for name in names}
    for name, content in files.items():
        if not _is_intact(content, name, manifest):
            raise ModelError(f"model folder {path} is damaged: {name} does not match its checksum")
    character_ids = _character_ids(files.pop(CHARACTERS))
    lexicon = Lexicon(read_only_arrays(files.pop(LEXICON))) if LEXICON in files else None
    return ModelFolder(path, manifest, character_ids, lexicon, files if EDGES in files else {})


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
        return msgspec.convert(fields, Manifest)
    except OSError as error:
        hint = "; `zhtag export` makes one from a checkpoint" if (path / CONFIG).exists() else ""
        if not path.exists():
            hint = f"; the models that have names are {', '.join(BUNDLED)} and {BASE}"
        raise ModelError(f"{path} is not a model folder: {MANIFEST}: {error.strerror}{hint}") from None
    except msgspec.ValidationError as error:
        cause = str(error)
    except (ValueError, KeyError, TypeError):
        cause = "not JSON with a format_version"
    raise ModelError(f"model folder {path} is damaged: {MANIFEST}: {cause}")
