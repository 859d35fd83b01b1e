"""Putting a lexicon network's finished files into a transformer's folder."""

from dataclasses import replace
from pathlib import Path

from zhtag.model.folder import MANIFEST, digest, open_folder
from zhtag.model.manifest import Mix


def add_partner(path: Path, files: dict[str, bytes], mixes: dict[str, Mix]) -> None:
    """`files` has the content of each of `JOINED_FILES`."""
    manifest = open_folder(path).manifest
    for name, content in files.items():
        (path / name).write_bytes(content)
    checksums = manifest.files | {name: digest(path / name) for name in files}
    (path / MANIFEST).write_bytes(replace(manifest, joined=mixes, files=checksums).to_json())
