"""A published BERT at one revision, checked file by file and read without torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from transformers import BertConfig

from zhtag.errors import ModelError
from zhtag.model.folder import CONFIG, digest
from zhtag_export.destination import TENSORS
from zhtag_export.network.bert import MIRROR_ADVICE, bert_checkpoint
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.proxies import usable_proxies

VOCABULARY = "vocab.txt"


@dataclass(frozen=True)
class Published:
    repository: str
    revision: str
    files: Mapping[str, str]  # The SHA-256 of each.


BERT_BASE = Published(
    "google-bert/bert-base-chinese",
    "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    {
        CONFIG: "88af762cfb15fa9ce183c84dcbfdc9d635196ba635dfe81f265fdd21d67f4c4c",
        VOCABULARY: "45bbac6b341c319adc98a532532882e91a9cefc0329aa57bac9ae761c27b291c",
        TENSORS: "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
    },
)


def _download(model: Published) -> Path:
    """Into the hub's own cache, which shows progress and is used as it is when offline."""
    try:
        with usable_proxies():
            folder = snapshot_download(
                model.repository, revision=model.revision, allow_patterns=[*model.files]
            )
    except Exception as error:  # The hub passes on its HTTP library's errors, which share no other class.
        raise ModelError(
            f"cannot download {model.repository}: {error}\n"
            f"{MIRROR_ADVICE}. Or put its {', '.join(model.files)} in a folder, and give that as --base"
        ) from None
    return Path(folder)


def load_published(model: Published, copy: Path | None = None) -> Checkpoint:
    folder = copy or _download(model)
    for name, expected in model.files.items():
        if not (folder / name).is_file():
            raise ModelError(f"{folder} is no copy of {model.repository}: it lacks {name}")
        if digest(folder / name) != expected:
            raise ModelError(
                f"{folder / name} is not the file of {model.repository} at revision {model.revision}: "
                f"its SHA-256 should be {expected}"
            )
    state = {
        # The names that TensorFlow gave a layer norm's weights.
        name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias"): each
        for name, each in load_file(folder / TENSORS).items()
    }
    tokens = (folder / VOCABULARY).read_text("utf-8").split("\n")
    vocabulary = {token: row for row, token in enumerate(tokens) if token}
    return bert_checkpoint(BertConfig.from_json_file(folder / CONFIG), state, vocabulary)
