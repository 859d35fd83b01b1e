"""Encoders, heads and adapters in torch, and the checkpoints that hold them."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Imported late, since checkpoints and adapters must open without torch."""
    if name in ("LSTM_WIDTH", "Network"):
        return getattr(import_module(f"{__name__}.transformer"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
