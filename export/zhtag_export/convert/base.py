"""Making the `base` model, without torch: the published BERT, the bundled adapter, and `fast`'s network."""

from dataclasses import replace
from pathlib import Path

from zhtag.errors import ModelError
from zhtag.model.folder import ModelFolder, open_folder
from zhtag.model.manifest import Mix
from zhtag.model.names import BASE, adapter_path, bundled_path
from zhtag.model.probe import SAMPLE, difference, probe_rows
from zhtag.model.session import Session
from zhtag.text.document import encode
from zhtag_export.convert.folder import write_files
from zhtag_export.convert.join import join
from zhtag_export.destination import staged
from zhtag_export.network.adapters import merged, read_adapter
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.network.published import BERT_BASE, load_published

PARTNER = "fast"
# Chosen on dev sentences that neither network learned. For `ner`, any share up to 0.4 scores alike there.
MIXES = {
    "fine": Mix(lexicon_share=0.5),
    "coarse": Mix(lexicon_share=0.5),
    "pos": Mix(lexicon_share=0.5),
    "ner": Mix(lexicon_share=0.3),
    "ner_fine": Mix(lexicon_share=0.3),
}
_TERMS = "For research use only, as are the corpora that it learned from."
_ROUNDED = 0.2  # The largest error of int8's logits, relative to their spread.


def export_base(out: Path, encoder: Path | None = None, name: str | None = None) -> None:
    """`encoder` is a local copy of the published one."""
    card, tensors = read_adapter(adapter_path())
    if not card.finished:
        raise ModelError(f"{BASE} is not in this release, since its training is unfinished: use {PARTNER}")
    # Checksums of the files stand in for the card's digest, which changes with the tables that fold scripts.
    checkpoint = merged(card, tensors, load_published(BERT_BASE, encoder))
    with staged(out) as path:
        write_files(replace(checkpoint, terms=_TERMS), path, name or f"zhtag-{BASE}")
        join(path, load_checkpoint(bundled_path(PARTNER)), MIXES)
        _check_rounding(open_folder(path))


def _check_rounding(folder: ModelFolder) -> None:
    rows = probe_rows(encode([SAMPLE], folder.character_ids).tokens, folder.manifest.window)
    heads = list(folder.manifest.heads)
    rounded = Session(folder, "cpu", "int8").run(rows, heads)
    exact = Session(folder, "cpu", "fp32").run(rows, heads)
    error = difference(rounded, exact, rows)
    if not error <= _ROUNDED:
        raise ModelError(f"the int8 graph differs from fp32's by {error:.2%}; {_ROUNDED:.0%} is allowed")
