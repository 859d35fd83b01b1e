"""Small real models."""

import numpy as np
import torch
from transformers import BertConfig, BertModel

from zhtag.model.folder import open_folder
from zhtag.model.manifest import Head
from zhtag.text.arrays import code_points
from zhtag.text.lexicon import LONGEST_WORD, Lexicon, pair_keys
from zhtag_export.network.checkpoint import Checkpoint, LexiconConfig
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.network.transformer import Network

WORDS = ["北京", "北京大学", "大学", "杭州", "成都", "国家统计局", "统计局", "工作", "iphone"]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def _heads(folder):
    return {name: Head(kind=head.kind, labels=head.labels) for name, head in folder.manifest.heads.items()}


def tiny_checkpoint(window=32):
    bundled = open_folder()
    heads = _heads(bundled)
    config = BertConfig(
        vocab_size=int(bundled.character_ids.max()) + 1,
        max_position_embeddings=window,
        type_vocab_size=1,
        initializer_range=0.2,
        **SIZES,
    )
    torch.manual_seed(0)
    network = Network(config, heads)
    for name, parameter in network.named_parameters():
        if parameter.ndim == 1:  # They start as 0 or 1, which would hide one that a graph forgot.
            parameter.data += 0.1 * torch.randn_like(parameter)
        elif name.startswith("heads."):
            parameter.data *= 4
    return Checkpoint(config, network.tensors(), heads, window, bundled.character_ids)


def tiny_lexicon_checkpoint(window=32, dilations=(1, 2), recurrent=True):
    bundled = open_folder()
    heads = _heads(bundled)
    ids = bundled.character_ids
    words = np.zeros((len(WORDS), LONGEST_WORD), np.int32)
    for row, word in zip(words, WORDS, strict=True):
        row[: len(word)] = ids[code_points(word)]
    kinds = (1 << np.arange(len(WORDS))).astype(np.uint16)
    lexicon = Lexicon.build(words, kinds, pair_keys(ids[code_points("".join(WORDS))]))
    config = LexiconConfig(int(ids.max()) + 1, lexicon.pair_count, 16, 4, 4, list(dilations), recurrent)
    torch.manual_seed(0)
    network = LexiconNetwork(config, heads, lexicon)
    return Checkpoint(config, network.tensors(), heads, window, ids, lexicon=lexicon)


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
