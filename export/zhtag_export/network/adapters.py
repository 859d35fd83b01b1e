"""LoRA adapters: training through one, storing it without its base, and merging the two again."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from zhtag.errors import ModelError
from zhtag.model.manifest import Head
from zhtag.text.arrays import Floats, code_points
from zhtag_export.destination import ADAPTER, ADAPTER_TENSORS
from zhtag_export.network.bases import NEWS, NEWS_FOLDER, first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint, joined_terms
from zhtag_export.network.heads import with_heads
from zhtag_export.recipes.plan import AdapterSettings, HeadStyle

if TYPE_CHECKING:  # Merging needs no torch.
    from zhtag_export.network.transformer import Network

_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"  # peft's names.
_CHARACTER_TABLE = "bert.embeddings.word_embeddings.weight"
_UNFOLDED = "一二三人大中小山水日月的在是我他你好"  # Each is the same in every script.
# For bert-base-chinese with and without its tokenizer.json: the digest of format 1, and that of format 2.
_KNOWN_DIGESTS = dict.fromkeys(
    (
        "116bf823e7fc93d4cb5a9325b4497e941ee90390e9393659bde41497069c0a7e",
        "b6f10212ed653089162c1b862499e25e6103c5b8197ade7c94d22fd9e162af2e",
    ),
    "8073b74115d9d7c82dd8e1891a6f72f16fce6a08fd699980636e51462f6abf05",
)


class AdapterCard(BaseModel):
    """adapter.json. With the tensors, it is all that an unfinished run needs to go on."""

    format_version: Literal[1, 2] = 2  # They differ in `base_digest`: see `check_base`.
    base: str
    base_digest: str
    base_layers: int | None
    settings: AdapterSettings
    heads: dict[str, Head]
    head_style: HeadStyle
    finished: bool = False
    options_digest: str = ""
    history: dict[str, Any] = {}
    cursors: list[int] = []
    terms: str = ""


def base_digest(base: Checkpoint) -> str:
    """Of the weights that do not depend on how scripts are folded.

    Which rows of a BERT's character table are kept follows OpenCC's tables, so only a few rows count.
    """
    rows = base.character_ids[code_points(_UNFOLDED)]
    tensors = base.tensors | {_CHARACTER_TABLE: base.tensors[_CHARACTER_TABLE][rows]}
    return replace(base, tensors=tensors).digest()


def check_base(card: AdapterCard, path: Path, base: Checkpoint, base_name: str) -> None:
    """Refuses a base with other weights than the one that the adapter at `path` was trained on."""
    digest = base_digest(base)
    if digest in (card.base_digest, _KNOWN_DIGESTS.get(card.base_digest)):
        return
    if card.format_version == 1 and card.base_digest == base.digest():
        return
    problem = f"{base_name} is not the base that {path} was trained on; give that as --base"
    if card.base == NEWS:
        raise ModelError(f"{problem}. {NEWS_FOLDER}")
    if card.format_version == 1:  # Its digest covers the whole character table.
        raise ModelError(
            f"{problem}. If it is that base, the tables that fold scripts have changed since: "
            f'set "base_digest" in {path / ADAPTER} to "{digest}"'
        )
    raise ModelError(problem)


def add_adapter(network: "Network", settings: AdapterSettings, first_layer: int) -> None:
    """To every linear layer from `first_layer` up. All of the encoder's own weights stop training."""
    from peft import LoraConfig, inject_adapter_in_model  # Slow to import.

    layers = "|".join(map(str, range(first_layer, network.bert.config.num_hidden_layers)))
    targets = rf"encoder\.layer\.({layers})\..*\.(query|key|value|dense)"
    inject_adapter_in_model(
        LoraConfig(r=settings.rank, lora_alpha=settings.alpha, target_modules=targets), network.bert
    )


def save_adapter(card: AdapterCard, tensors: dict[str, Floats], path: Path) -> None:
    (path / ADAPTER_TENSORS).write_bytes(
        save({name: each.astype(np.float16) for name, each in tensors.items()})
    )
    (path / ADAPTER).write_bytes(card.model_dump_json(indent=1).encode() + b"\n")


def read_adapter(path: Path) -> tuple[AdapterCard, dict[str, Floats]]:
    try:
        card = AdapterCard.model_validate_json((path / ADAPTER).read_bytes())
        return card, {
            name: each.astype(np.float32) for name, each in load_file(path / ADAPTER_TENSORS).items()
        }
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{ADAPTER}: {'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (OSError, SafetensorError) as error:
        cause = str(error)
    raise ModelError(f"adapter {path} is damaged, or from a newer zhtag: {cause}")


def merged(card: AdapterCard, tensors: dict[str, Floats], base: Checkpoint) -> Checkpoint:
    start = with_heads(base, card.heads, card.head_style)
    result = start.tensors | {name: each for name, each in tensors.items() if not name.endswith((_DOWN, _UP))}
    scale = card.settings.alpha / card.settings.rank
    layers = [name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)]
    for layer in layers:
        change = scale * tensors[layer + _UP] @ tensors[layer + _DOWN]
        result[f"{layer}.weight"] = result[f"{layer}.weight"] + change
    return replace(start, tensors=result, terms=joined_terms(base.terms, card.terms))


def load_adapter(path: Path, base_name: str | None = None) -> Checkpoint:
    """A finished adapter, merged into its base or into a copy of that base."""
    card, tensors = read_adapter(path)
    if not card.finished:
        raise ModelError(
            f"the adapter {path} is unfinished, at step {card.history['step']}: repeat its train command"
        )
    base_name = base_name or card.base
    base = first_layers(load_base(base_name), card.base_layers)
    check_base(card, path, base, base_name)
    return merged(card, tensors, base)
