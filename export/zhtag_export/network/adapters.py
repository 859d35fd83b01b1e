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
from zhtag.text.arrays import Floats
from zhtag_export.destination import ADAPTER, ADAPTER_TENSORS
from zhtag_export.network.bases import first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.heads import with_heads
from zhtag_export.recipes.plan import AdapterSettings, HeadStyle

if TYPE_CHECKING:  # Merging needs no torch.
    from zhtag_export.network.transformer import Network

_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"  # peft's names.


class AdapterCard(BaseModel):
    """adapter.json. With the tensors, it is all that an unfinished run needs to go on."""

    format_version: Literal[1] = 1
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
    for layer in (name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)):
        result[f"{layer}.weight"] = (
            result[f"{layer}.weight"] + scale * tensors[layer + _UP] @ tensors[layer + _DOWN]
        )
    return replace(start, tensors=result)


def load_adapter(path: Path, base_name: str | None = None) -> Checkpoint:
    """A finished adapter, merged into its base or into a copy of that base."""
    card, tensors = read_adapter(path)
    if not card.finished:
        raise ModelError(
            f"the adapter {path} is unfinished, at step {card.history['step']}: repeat its train command"
        )
    base = first_layers(load_base(base_name or card.base), card.base_layers)
    if base.digest() != card.base_digest:
        raise ModelError(
            f"{base_name or card.base} is not the base that {path} was trained on; give that as --base"
        )
    return merged(card, tensors, base)
