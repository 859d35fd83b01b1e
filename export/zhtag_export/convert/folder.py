"""Turning a checkpoint into a model folder."""

from dataclasses import replace
from pathlib import Path

from safetensors.numpy import save

from zhtag.model.folder import EDGES, GRAPHS, MANIFEST, PACKED, WEIGHTS, digest, folder_files, open_folder
from zhtag.model.manifest import Precision
from zhtag_export.convert import lexicon_graph, transformer_graph
from zhtag_export.convert.partner import add_partner
from zhtag_export.destination import staged
from zhtag_export.network.characters import unify
from zhtag_export.network.checkpoint import Checkpoint, write_description
from zhtag_export.network.quantize import quantize

_GRAPH_WRITERS = {"transformer": transformer_graph.build_graph, "lexicon": lexicon_graph.build_graph}


def write_files(checkpoint: Checkpoint, path: Path, name: str) -> Checkpoint:
    """Needs no torch. Returns the checkpoint as it was written."""
    checkpoint = replace(checkpoint, character_ids=unify(checkpoint.character_ids))
    write_description(checkpoint, path)
    (path / WEIGHTS).write_bytes(save(quantize(checkpoint.tensors)))
    build_graph = _GRAPH_WRITERS[checkpoint.architecture]
    for precision, file in GRAPHS.items():
        (path / file).write_bytes(build_graph(checkpoint, path / WEIGHTS, precision).SerializeToString())
    files = {file: digest(path / file) for file in folder_files(checkpoint.architecture)}
    if checkpoint.edges:
        files[EDGES] = digest(path / EDGES)
    if checkpoint.architecture == "transformer":
        packed = transformer_graph.build_packed_graph(checkpoint, path / WEIGHTS)
        (path / PACKED).write_bytes(packed.SerializeToString())
        files[PACKED] = digest(path / PACKED)
    manifest = checkpoint.manifest(name, files)
    (path / MANIFEST).write_bytes(manifest.to_json())
    return checkpoint


def write_folder(checkpoint: Checkpoint, path: Path, name: str) -> dict[Precision, float]:
    """Fills the folder `path` and checks it against torch. Returns each precision's error."""
    from zhtag_export.convert.parity import check_parity
    from zhtag_export.network.encoders import build_network

    build_network(checkpoint)  # Names a missing or misshapen tensor.
    errors = check_parity(write_files(checkpoint, path, name), open_folder(path))
    if mixes := {task: mix for task, mix in checkpoint.joined.items() if task in checkpoint.heads}:
        add_partner(path, checkpoint.joined_files, mixes)
    return errors


def export(checkpoint: Checkpoint, out: Path, name: str | None = None) -> dict[Precision, float]:
    with staged(out) as path:
        return write_folder(checkpoint, path, name or out.resolve().name)
