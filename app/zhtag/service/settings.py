"""The options of `zhtag serve`. Each field is a flag, an environment variable and its own help."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from zhtag.model.manifest import Precision
from zhtag.model.names import DEFAULT_MODEL
from zhtag.model.placement import check_device
from zhtag.tasks.task import DictionaryMode

_PREFIX = "ZHTAG_"


def _separated_by(separator: str) -> BeforeValidator:
    """A flag that is repeated gives a list, and its variable gives one string."""

    def split(given: object) -> object:
        return [part for part in given.split(separator) if part] if isinstance(given, str) else given

    return BeforeValidator(split)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    host: str = Field("127.0.0.1", description="address to listen on")
    port: int = Field(8000, ge=0, le=65535, description="port to listen on")
    model: Path | None = Field(None, description=f"fast, open, base or a folder (default: {DEFAULT_MODEL})")
    device: Annotated[str, AfterValidator(check_device)] = Field(
        "auto", description="auto, cpu, cuda or cuda:N; the last two fail if CUDA is not live"
    )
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
    dictionary: Annotated[list[Path], NoDecode, _separated_by(os.pathsep)] = Field(
        [], description="dictionary file, reloaded when it changes; may be repeated"
    )
    dictionary_mode: DictionaryMode = Field("auto", description="auto, force or soft, unless a request says")
    dictionary_encoding: str = Field("utf-8", description="encoding of the dictionary files")
    pattern: Annotated[list[str], NoDecode, _separated_by("\n")] = Field(
        [], description="LABEL=REGEX, a kind of personal data of your own; may be repeated"
    )
    api_key: str | None = Field(None, min_length=1, repr=False, description="bearer token to require")
    cors_origin: Annotated[list[str], NoDecode, _separated_by(",")] = Field(
        [], description="origin whose pages may call the service, or * for all; may be repeated"
    )
    max_header_bytes: int = Field(64 * 2**10, ge=1024, description="longest request line and headers")
    max_body_bytes: int = Field(8 * 2**20, ge=1, description="largest request body")
    max_buffered_bytes: int = Field(
        128 * 2**20, ge=1, description="most bytes of bodies and replies that a worker holds at once"
    )
    max_texts: int = Field(1024, ge=1, description="most texts in a request")
    max_characters: int = Field(200_000, ge=1, description="most characters in a request")
    max_dictionary_entries: int = Field(1000, ge=0, description="most dictionary entries in a request")
    batch_tokens: int | None = Field(
        None, ge=1, description="padded tokens in a batch (default: what suits the model and device)"
    )
    max_queue_tokens: int | None = Field(
        None, ge=1, description="tokens that may wait (default: 4000000 on CUDA, 320000 on a CPU)"
    )
    deadline: float = Field(120, gt=0, allow_inf_nan=False, description="seconds that a request may take")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="debug, info, warning or error"
    )
    access_log: bool = Field(False, description="write a line of JSON for each request to standard output")

    @field_validator("cors_origin")
    @classmethod
    def _as_browsers_send_them(cls, origins: list[str]) -> list[str]:
        origins = [origin.strip().lower().removesuffix("/") for origin in origins]
        for origin in origins:
            if not re.fullmatch(r"\*|null|[a-z][a-z0-9+.-]*://[^/*?#,\s]+", origin):
                raise ValueError(f"{origin!r} is neither * nor an origin such as https://example.com:8443")
        return [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin) for origin in origins]


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def variable(field: str) -> str:
    return _PREFIX + field.upper()
