"""Making the `base` model from its bundled adapter and the published encoder, without torch."""

from pathlib import Path

from zhtag.errors import ModelError
from zhtag.model.folder import open_folder
from zhtag.model.names import BASE, adapter_path
from zhtag.model.probe import SAMPLE, difference, probe_rows
from zhtag.model.session import Session
from zhtag_export.convert.folder import write_files
from zhtag_export.destination import staged
from zhtag_export.network.adapters import merged, read_adapter
from zhtag_export.network.published import BERT_BASE, load_published

_ROUNDED = 0.2  # The largest error of int8's logits, relative to their spread.


def export_base(out: Path, encoder: Path | None = None, name: str | None = None) -> None:
    """`encoder` is a local copy of the published one."""
    card, tensors = read_adapter(adapter_path())
    if not card.finished:
        raise ModelError(f"{BASE} is not in this release, since its training is unfinished: use fast or news")
    # Checksums of the files stand in for the card's digest, which changes with the tables that fold scripts.
    checkpoint = merged(card, tensors, load_published(BERT_BASE, encoder))
    rows = probe_rows(checkpoint.encode([SAMPLE]).tokens, checkpoint.window)
    with staged(out) as path:
        write_files(checkpoint, path, name or f"zhtag-{BASE}")
        folder, heads = open_folder(path), list(checkpoint.heads)
        rounded = Session(folder, "cpu", "int8").run(rows, heads)
        if (
            not (error := difference(rounded, Session(folder, "cpu", "fp32").run(rows, heads), rows))
            <= _ROUNDED
        ):
            raise ModelError(f"the int8 graph differs from fp32's by {error:.2%}; {_ROUNDED:.0%} is allowed")
