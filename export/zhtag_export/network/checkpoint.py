"""A trained tagger before conversion: an encoder, its heads and a character table."""

import copy
import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from transformers import BertConfig

from zhtag.errors import ModelError
from zhtag.model.folder import (
    CHARACTERS,
    CONFIG,
    EDGES,
    JOINED_FILES,
    LEXICON,
    MANIFEST,
    WEIGHTS,
    open_folder,
    read_character_ids,
    read_lexicon,
)
from zhtag.model.manifest import Architecture, Head, Manifest, Mix
from zhtag.text.arrays import Floats, Ids
from zhtag.text.characters import CODE_POINTS
from zhtag.text.document import Document, encode
from zhtag.text.lexicon import Lexicon
from zhtag.text.pinyin import SYLLABLE, syllable_numbers
from zhtag_export.destination import TAGGER, TENSORS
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


@dataclass
class LexiconConfig:
    vocab_size: int
    pair_count: int
    hidden_size: int
    character_size: int
    pair_size: int
    dilations: list[int]
    recurrent: bool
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
    terms: str = ""  # Of use.
    edges: dict[str, NDArray[Any]] = field(default_factory=dict, repr=False)  # The edge networks' arrays.
    # Of a joined model's folder. Its lexicon network is not trained, and passes to the next folder as it is.
    joined: dict[str, Mix] = field(default_factory=dict)
    joined_files: dict[str, bytes] = field(default_factory=dict, repr=False)

    def digest(self) -> str:
        """Of the weights and the lexicon, wherever they were read from."""
        digest = hashlib.sha256()
        arrays = self.tensors if self.lexicon is None else self.tensors | self.lexicon.arrays()
        for name, array in sorted(arrays.items()):
            digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()

    @property
    def architecture(self) -> Architecture:
        return "transformer" if self.lexicon is None else "lexicon"

    def manifest(self, name: str, files: dict[str, str]) -> Manifest:
        heads = dict(self.heads)
        for task, head in self.heads.items():
            if (learned := self.tensors.get(f"transitions.{task}")) is not None:
                heads[task] = replace(head, transitions=tuple(map(tuple, learned.tolist())))
        syllables = tuple(extra(self.config, "syllables"))
        return Manifest(
            architecture=self.architecture,
            name=name,
            window=self.window,
            heads=heads,
            terms=self.terms,
            syllables=syllables,
            files=files,
        )

    def encode(self, texts: Sequence[str]) -> Document:
        return encode(texts, self.character_ids, syllable_numbers(tuple(extra(self.config, "syllables"))))


def transformer_only(checkpoint: Checkpoint, role: str) -> Checkpoint:
    if checkpoint.architecture != "transformer":
        raise ModelError(f"{role} must be a transformer, such as base or a BERT; this is a lexicon network")
    return checkpoint


def joined_terms(*terms: str) -> str:
    """A model is bound by the terms of everything that it was made from. Each is given once."""
    joined = ""
    for each in terms:
        if joined in each:
            joined = each
        elif each not in joined:
            joined = f"{joined} {each}"
    return joined


def extra(config: BertConfig, name: str) -> list[str]:
    """One of zhtag's own settings, which a plain model's configuration lacks."""
    return list(getattr(config, name, ()))


def with_dropout(transformer: Checkpoint, chance: float) -> Checkpoint:
    config = copy.deepcopy(transformer.config)
    config.update({"hidden_dropout_prob": chance, "attention_probs_dropout_prob": chance})
    return replace(transformer, config=config)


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


def with_least_score(head: Head, least_score: float | None) -> Head:
    """Each head holds its own, so that one which is added later does not inherit it."""
    return replace(head, least_score=least_score) if head.kind == "entities" and least_score else head


def _read_config(path: Path) -> tuple[Any, float]:
    """Also the least score of all heads, which the checkpoints of zhtag 0.1 keep there."""
    fields = json.loads((path / CONFIG).read_bytes())
    least_score = fields.pop("least_score", 0)
    if fields.get("model_type") == LexiconConfig.model_type:
        return LexiconConfig(**fields), least_score
    check_architecture(fields, path)
    return BertConfig.from_dict(fields), least_score


def _arrays(content: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content)) as archive:
        return dict(archive)


def load_checkpoint(path: Path) -> Checkpoint:
    """Reads a checkpoint, or a model folder, whose int8 weights are expanded."""
    return _from_model_folder(path) if (path / MANIFEST).exists() else _from_checkpoint_folder(path)


def _from_model_folder(path: Path) -> Checkpoint:
    folder = open_folder(path)
    manifest = folder.manifest
    config, _ = _read_config(path)
    return Checkpoint(
        config,
        dequantize(load_file(path / WEIGHTS)),
        {
            name: with_least_score(head, manifest.least_score_of(name))
            for name, head in manifest.heads.items()
        },
        manifest.window,
        folder.character_ids,
        lexicon=folder.lexicon if manifest.architecture == "lexicon" else None,
        terms=manifest.terms,
        edges=_arrays(folder.read(EDGES)) if EDGES in manifest.files else {},
        joined=manifest.joined,
        joined_files={name: folder.read(name) for name in JOINED_FILES} if manifest.joined else {},
    )


def _from_checkpoint_folder(path: Path) -> Checkpoint:
    from safetensors.torch import load_file as load_torch_file  # For bfloat16, which numpy lacks.

    if missing := [name for name in (CONFIG, TAGGER, TENSORS, CHARACTERS) if not (path / name).is_file()]:
        raise ModelError(f"{path} is not a zhtag checkpoint: it lacks {', '.join(missing)}")
    reading = CONFIG
    try:
        config, least_score = _read_config(path)
        reading = TAGGER
        tagger = json.loads((path / TAGGER).read_bytes())
        least_scores = tagger.get("least_scores", {})
        heads = {
            name: with_least_score(head_from_labels(labels), least_scores.get(name, least_score))
            for name, labels in tagger["heads"].items()
        }
        terms = str(tagger.get("terms", ""))
        window = int(tagger["window"])
        reading = TENSORS
        tensors = {name: each.float().numpy() for name, each in load_torch_file(path / TENSORS).items()}
        reading = CHARACTERS
        character_ids = read_character_ids(path / CHARACTERS)
        reading = LEXICON
        lexicon = read_lexicon(path / LEXICON) if isinstance(config, LexiconConfig) else None
        reading = EDGES
        edges = _arrays((path / EDGES).read_bytes()) if (path / EDGES).exists() else {}
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        SafetensorError,
        BadZipFile,
    ) as error:
        raise ModelError(f"checkpoint {path} is damaged: {reading}: {error}") from None
    if character_ids.shape != (CODE_POINTS,) or character_ids.max() >= min(config.vocab_size, SYLLABLE):
        raise ModelError(f"checkpoint {path} is damaged: {CHARACTERS} does not fit the vocabulary")
    if not 8 <= window <= getattr(config, "max_position_embeddings", window):
        raise ModelError(f"checkpoint {path}: window {window} is not from 8 to max_position_embeddings")
    return Checkpoint(
        config, tensors, heads, window, character_ids, lexicon=lexicon, terms=terms, edges=edges
    )


def write_description(checkpoint: Checkpoint, path: Path) -> None:
    """The files that checkpoints and model folders share."""
    if checkpoint.lexicon is None:
        fields = {name: getattr(checkpoint.config, name) for name in _CONFIG_FIELDS}
        fields |= {name: values for name in _EXTRA_FIELDS if (values := extra(checkpoint.config, name))}
    else:
        fields = asdict(checkpoint.config)
        np.savez_compressed(path / LEXICON, allow_pickle=False, **checkpoint.lexicon.arrays())
    (path / EDGES).unlink(missing_ok=True)
    if checkpoint.edges:
        np.savez_compressed(path / EDGES, allow_pickle=False, **checkpoint.edges)
    (path / CONFIG).write_bytes(json.dumps(fields, indent=2).encode() + b"\n")
    np.savez_compressed(path / CHARACTERS, ids=checkpoint.character_ids)


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    path.mkdir(parents=True, exist_ok=True)
    write_description(checkpoint, path)
    heads = checkpoint.heads
    tagger = {
        "window": checkpoint.window,
        "heads": {name: head.labels for name, head in heads.items()},
        "least_scores": {name: head.least_score for name, head in heads.items() if head.least_score},
        "terms": checkpoint.terms,
    }
    (path / TAGGER).write_text(json.dumps(tagger))
    (path / TENSORS).write_bytes(save(checkpoint.tensors))
