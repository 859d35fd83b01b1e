"""The model that training starts from: a zhtag model or checkpoint, or any BERT."""

import copy
from dataclasses import replace

from zhtag.errors import InputError, ModelError
from zhtag.model.folder import MANIFEST
from zhtag.model.names import model_path
from zhtag_export.destination import TAGGER
from zhtag_export.network.bert import load_bert
from zhtag_export.network.checkpoint import Checkpoint, load_checkpoint
from zhtag_export.network.published import BERT_BASE, load_published

# An adapter that was trained without --base by zhtag 0.1 names this model.
NEWS = "news"
NEWS_FOLDER = (
    f"The model {NEWS} is no longer bundled. In a clone of zhtag, get its folder with "
    "`git archive 8772dbf models/default | tar -x`, and give --base models/default"
)


def load_base(name: str | None) -> Checkpoint:
    """A folder, a model's name or a BERT's name on the hub. Without a name, the default model."""
    if name is None:
        return load_checkpoint(model_path(None))
    path = model_path(name)
    if (path / MANIFEST).exists() or (path / TAGGER).exists():
        return load_checkpoint(path)
    if name == NEWS and not path.exists():
        raise ModelError(NEWS_FOLDER)
    if name == BERT_BASE.repository and not path.exists():
        return load_published(BERT_BASE)
    return load_bert(name)


def first_layers(base: Checkpoint, count: int | None) -> Checkpoint:
    """A transformer cut to its first `count` layers, which trains and runs faster."""
    layers = base.config.num_hidden_layers
    if count is None or count == layers:
        return base
    if count > layers:
        raise InputError(f"--base-layers {count}: the base has {layers} layers")
    if base.heads:
        raise InputError("--base-layers needs a base without heads, since heads read the last layer")
    dropped = tuple(f"bert.encoder.layer.{layer}." for layer in range(count, layers))
    config = copy.deepcopy(base.config)
    config.num_hidden_layers = count
    tensors = {key: each for key, each in base.tensors.items() if not key.startswith(dropped)}
    return replace(base, config=config, tensors=tensors)
