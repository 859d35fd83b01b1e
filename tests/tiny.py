"""Small real models."""

import torch
from transformers import BertConfig, BertModel

from zhtag.model.folder import open_folder
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.transformer import Network

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def tiny_checkpoint(window=32):
    bundled = open_folder()
    config = BertConfig(
        vocab_size=int(bundled.character_ids.max()) + 1,
        max_position_embeddings=window,
        type_vocab_size=1,
        initializer_range=0.2,
        **SIZES,
    )
    torch.manual_seed(0)
    network = Network(config, bundled.manifest.heads)
    for name, parameter in network.named_parameters():
        if parameter.ndim == 1:  # They start as 0 or 1, which would hide one that a graph forgot.
            parameter.data += 0.1 * torch.randn_like(parameter)
        elif name.startswith("heads."):
            parameter.data *= 4
    return Checkpoint(config, network.tensors(), bundled.manifest.heads, window, bundled.character_ids)


def write_bert(path, characters):
    """An untrained BERT, laid out as on the hub."""
    tokens = [
        "[PAD]",
        "[unused1]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "##s",
        "the",
        *sorted(set(characters)),
    ]
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(tokens), max_position_embeddings=64, **SIZES)).save_pretrained(path)
    (path / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    return path
