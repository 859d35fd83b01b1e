"""Reading any BERT into a checkpoint that has no heads yet."""

from pathlib import Path
from typing import Any

import transformers
from transformers import BertConfig

from zhtag.errors import ModelError
from zhtag.text.arrays import Floats
from zhtag_export.network.characters import build_table
from zhtag_export.network.checkpoint import Checkpoint, check_architecture
from zhtag_export.proxies import usable_proxies

MIRROR_ADVICE = "If huggingface.co cannot be reached, set HF_ENDPOINT to the address of a mirror"
WINDOW = 128
_ENCODER = ("bert.embeddings", "bert.encoder")


def load_bert(name: str) -> Checkpoint:
    """From a folder, or by its name on the hub."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with usable_proxies():
            return _load_bert(name)
    except (OSError, ValueError, RuntimeError) as error:
        advice = "" if Path(name).exists() else f"\n{MIRROR_ADVICE}"
        raise ModelError(f"cannot load the base {name}: {error}{advice}") from None


def _load_bert(name: str) -> Checkpoint:
    # Only the BERT classes are named, so a checkpoint's own code never runs. These two import torch.
    from transformers import BertForPreTraining, BertTokenizer

    fields, _ = BertConfig.get_config_dict(name)
    if not fields:
        raise ModelError(f"cannot load the base {name}: it has no config.json")
    check_architecture(fields, name)
    loaded: Any = BertForPreTraining.from_pretrained(name, dtype="float32", output_loading_info=True)
    model, report = loaded
    absent = set(report["missing_keys"])
    if missing := sorted(key for key in absent if key.startswith(_ENCODER)):
        raise ModelError(f"the base {name} lacks {len(missing)} of BERT's tensors, such as {missing[0]}")
    vocabulary = BertTokenizer.from_pretrained(name).get_vocab()
    if not any(len(token) == 1 and "一" <= token <= "鿿" for token in vocabulary):
        raise ModelError(f"the base {name} has no vocabulary with Chinese characters (vocab.txt)")
    state = {key: each.numpy() for key, each in model.state_dict().items() if key not in absent}
    return bert_checkpoint(model.config, state, vocabulary)


def bert_checkpoint(config: BertConfig, state: dict[str, Floats], vocabulary: dict[str, int]) -> Checkpoint:
    """Keeps the rows of the embedding tables that single characters and one window need."""
    tensors = {key: each for key, each in state.items() if key.startswith(_ENCODER)}
    character_ids, rows = build_table(vocabulary)
    window = min(WINDOW, config.max_position_embeddings)
    kept_tensors = _pretraining_tensors(state, vocabulary, rows)
    for table, kept in (("word", rows), ("position", list(range(window))), ("token_type", [0])):
        key = f"bert.embeddings.{table}_embeddings.weight"
        tensors[key] = tensors[key][kept]
    config.update(
        {"vocab_size": len(rows), "max_position_embeddings": window, "type_vocab_size": 1, "pad_token_id": 0}
    )
    return Checkpoint(config, tensors, {}, window, character_ids, kept_tensors)


def _pretraining_tensors(
    state: dict[str, Floats], vocabulary: dict[str, int], rows: list[int]
) -> dict[str, Floats]:
    """The base's pre-training heads, mask token and second segment, under `pretrain`'s names."""
    names = {
        "cls.predictions.transform.": "transform.",
        "bert.pooler.dense.": "pooler.",
        "cls.seq_relationship.": "is_random.",
    }
    kept_tensors = {
        key.replace(old, new): each
        for key, each in state.items()
        for old, new in names.items()
        if key.startswith(old)
    }
    if "cls.predictions.bias" in state:
        kept_tensors["bias"] = state["cls.predictions.bias"][rows]
    if "[MASK]" in vocabulary:
        kept_tensors["mask"] = state["bert.embeddings.word_embeddings.weight"][vocabulary["[MASK]"]]
    if len(segments := state["bert.embeddings.token_type_embeddings.weight"]) > 1:
        kept_tensors["second"] = segments[1] - segments[0]
    return kept_tensors
