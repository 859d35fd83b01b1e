"""The options of `zhtag serve`. Each field is a flag, an environment variable and its own help."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from zhtag.model.manifest import Precision
from zhtag.model.query import DictionaryMode
from zhtag.model.session import Device


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    host: str = Field("127.0.0.1", description="address to listen on")
    port: int = Field(8000, ge=0, le=65535, description="port to listen on")
    model: Path | None = Field(None, description="model folder (default: the bundled model)")
    device: Device = Field("auto", description="auto, cuda or cpu; cuda fails if CUDA is not live")
    precision: Precision | None = Field(
        None, description="int8, fp32 or fp16 (default: fp16 on CUDA, int8 on a CPU)"
    )
    workers: int = Field(1, ge=1, description="processes, each with its own model and queue")
    threads: int | None = Field(
        None, ge=1, description="CPU threads for each worker's model (default: the usable cores, shared out)"
    )
    niceness: int = Field(
        5,
        ge=0,
        le=19,
        description="on Linux, how far the model's threads give way to others; 0 for not at all",
    )
    dictionary: list[Path] = Field(
        [], description="dictionary file, reloaded when it changes; may be repeated"
    )
    dictionary_mode: DictionaryMode = Field("force", description="force or soft, unless a request says")
    encoding: str = Field("utf-8", description="encoding of the dictionary files")
    api_key: str | None = Field(None, min_length=1, repr=False, description="bearer token to require")
    max_body_bytes: int = Field(8 * 2**20, ge=1, description="largest request body")
    max_texts: int = Field(1024, ge=1, description="most texts in a request")
    max_characters: int = Field(200_000, ge=1, description="most characters in a request")
    max_dictionary_entries: int = Field(1000, ge=0, description="most dictionary entries in a request")
    batch_tokens: int | None = Field(
        None, ge=1, description="padded tokens in a batch (default: 32768 on CUDA, 512 on a CPU)"
    )
    max_queue_tokens: int | None = Field(
        None, ge=1, description="tokens that may wait (default: 4000000 on CUDA, 320000 on a CPU)"
    )
    deadline: float = Field(120, gt=0, allow_inf_nan=False, description="seconds that a request may take")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="debug, info, warning or error"
    )


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def variable(field: str) -> str:
    return f"ZHTAG_{field.upper()}"
