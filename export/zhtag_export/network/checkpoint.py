"""A trained tagger before conversion: a BERT encoder, linear heads and a character table."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import InitVar, asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from transformers import BertConfig

from zhtag.errors import ModelError
from zhtag.model.folder import (
    CHARACTERS,
    CONFIG,
    LEXICON,
    MANIFEST,
    WEIGHTS,
    open_folder,
    read_character_ids,
    read_lexicon,
)
from zhtag.model.manifest import Architecture, Head, Manifest
from zhtag.text.arrays import Floats, Ids
from zhtag.text.characters import CODE_POINTS
from zhtag.text.document import Document, encode
from zhtag.text.lexicon import Lexicon
from zhtag.text.pinyin import SYLLABLE, syllable_numbers
from zhtag_export.destination import TAGGER as TAGGER
from zhtag_export.destination import TENSORS as TENSORS
from zhtag_export.network.quantize import dequantize

LSTM_WIDTH = 128  # Of a head's BiLSTM, in each direction.
# Every setting that the ONNX graphs depend on.
_CONFIG_FIELDS = (
    "model_type",
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "hidden_act",
    "layer_norm_eps",
    "max_position_embeddings",
    "type_vocab_size",
    "pad_token_id",
)
_EXTRA_FIELDS = ("lstm_heads", "crf_heads", "syllables")
# The oldest format that can hold each, so that earlier releases open all that they can.
_FORMAT_VERSIONS: dict[Architecture, int] = {"transformer": 2, "lexicon": 3}


@dataclass
class LexiconConfig:
    vocab_size: int
    pair_count: int
    hidden_size: int
    character_size: int
    pair_size: int
    dilations: list[int]
    recurrent: bool
    least_score: float = 0
    model_type: str = "lexicon"


@dataclass
class Checkpoint:
    config: Any  # A BertConfig, or a LexiconConfig.
    tensors: dict[str, Floats]  # The encoder's, and "heads.NAME.weight" and ".bias".
    heads: dict[str, Head]
    window: int
    character_ids: Ids
    pretraining_tensors: dict[str, Floats] = field(default_factory=dict)  # What only that needs of a BERT.
    lexicon: Lexicon | None = None
    spare: InitVar[dict[str, Floats] | None] = None  # The released name of `pretraining_tensors`.

    def __post_init__(self, spare: dict[str, Floats] | None) -> None:
        self.pretraining_tensors = vars(self)["spare"] = self.pretraining_tensors or spare or {}

    def digest(self) -> str:
        """Of the weights and the lexicon, wherever they were read from."""
        digest = hashlib.sha256()
        for name, array in sorted(
            (self.tensors | (self.lexicon.arrays() if self.lexicon is not None else {})).items()
        ):
            digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()

    @property
    def architecture(self) -> Architecture:
        return "transformer" if self.lexicon is None else "lexicon"

    def manifest(self, name: str, files: dict[str, str]) -> Manifest:
        heads = {
            key: Head(
                kind=head.kind, labels=head.labels, transitions=None if learned is None else learned.tolist()
            )
            for key, head in self.heads.items()
            for learned in [self.tensors.get(f"transitions.{key}")]
        }
        syllables = tuple(extra(self.config, "syllables"))
        return Manifest(
            format_version=_FORMAT_VERSIONS[self.architecture],
            architecture=self.architecture,
            name=name,
            window=self.window,
            heads=heads,
            least_score=0 if self.lexicon is None else self.config.least_score,
            syllables=syllables,
            files=files,
        )

    def encode(self, texts: Sequence[str]) -> Document:
        return encode(texts, self.character_ids, syllable_numbers(tuple(extra(self.config, "syllables"))))


def transformer_only(checkpoint: Checkpoint, role: str) -> Checkpoint:
    if checkpoint.architecture != "transformer":
        raise ModelError(f"{role} must be a transformer, such as news; this model is a lexicon network")
    return checkpoint


def extra(config: BertConfig, name: str) -> list[str]:
    """One of zhtag's own settings, which a plain model's configuration lacks."""
    return list(getattr(config, name, ()))


def set_dropout(config: BertConfig, chance: float) -> None:
    config.update({"hidden_dropout_prob": chance, "attention_probs_dropout_prob": chance})


def check_architecture(config: dict[str, Any], name: object) -> None:
    supported = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
    for key, value in supported.items():
        if config.get(key, value) != value:
            raise ModelError(f"{name}: {key} {config[key]!r} is not supported, only {value!r}")


def head_from_labels(labels: list[str]) -> Head:
    if sorted(labels) == sorted("BMES"):
        return Head(kind="words", labels=tuple(labels))
    entities = any(label.startswith("B-") for label in labels)
    return Head(kind="entities" if entities else "classes", labels=tuple(labels))


def _read_config(path: Path) -> Any:
    fields = json.loads((path / CONFIG).read_bytes())
    if fields.get("model_type") == LexiconConfig.model_type:
        return LexiconConfig(**fields)
    check_architecture(fields, path)
    return BertConfig.from_dict(fields)


def load_checkpoint(path: Path) -> Checkpoint:
    """Reads a checkpoint, or a model folder, whose int8 weights are expanded."""
    if (path / MANIFEST).exists():
        folder = open_folder(path)
        tensors, manifest = dequantize(load_file(path / WEIGHTS)), folder.manifest
        return Checkpoint(
            _read_config(path),
            tensors,
            manifest.heads,
            manifest.window,
            folder.character_ids,
            lexicon=folder.lexicon,
        )

    from safetensors.torch import load_file as load_torch_file  # For bfloat16, which numpy lacks.

    if missing := [name for name in (CONFIG, TAGGER, TENSORS, CHARACTERS) if not (path / name).is_file()]:
        raise ModelError(f"{path} is not a zhtag checkpoint: it lacks {', '.join(missing)}")
    reading = CONFIG
    try:
        config = _read_config(path)
        reading = TAGGER
        tagger = json.loads((path / TAGGER).read_bytes())
        heads = {name: head_from_labels(labels) for name, labels in tagger["heads"].items()}
        window = int(tagger["window"])
        reading = TENSORS
        tensors = {name: each.float().numpy() for name, each in load_torch_file(path / TENSORS).items()}
        reading = CHARACTERS
        character_ids = read_character_ids(path / CHARACTERS)
        reading = LEXICON
        lexicon = read_lexicon(path / LEXICON) if isinstance(config, LexiconConfig) else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError, BadZipFile) as error:
        raise ModelError(f"checkpoint {path} is damaged: {reading}: {error}") from None
    if character_ids.shape != (CODE_POINTS,) or character_ids.max() >= min(config.vocab_size, SYLLABLE):
        raise ModelError(f"checkpoint {path} is damaged: {CHARACTERS} does not fit the vocabulary")
    if not 8 <= window <= getattr(config, "max_position_embeddings", window):
        raise ModelError(f"checkpoint {path}: window {window} is not from 8 to max_position_embeddings")
    return Checkpoint(config, tensors, heads, window, character_ids, lexicon=lexicon)


def write_description(checkpoint: Checkpoint, path: Path) -> None:
    """The files that checkpoints and model folders share."""
    if checkpoint.lexicon is None:
        fields = {name: getattr(checkpoint.config, name) for name in _CONFIG_FIELDS}
        fields |= {name: values for name in _EXTRA_FIELDS if (values := extra(checkpoint.config, name))}
    else:
        fields = asdict(checkpoint.config)
        np.savez_compressed(path / LEXICON, allow_pickle=False, **checkpoint.lexicon.arrays())
    (path / CONFIG).write_bytes(json.dumps(fields, indent=2).encode() + b"\n")
    np.savez_compressed(path / CHARACTERS, ids=checkpoint.character_ids)


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    path.mkdir(parents=True, exist_ok=True)
    write_description(checkpoint, path)
    heads = {name: head.labels for name, head in checkpoint.heads.items()}
    (path / TAGGER).write_text(json.dumps({"window": checkpoint.window, "heads": heads}))
    (path / TENSORS).write_bytes(save(checkpoint.tensors))
