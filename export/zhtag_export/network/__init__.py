"""Encoders, heads and adapters in torch, and the checkpoints that hold them."""

from zhtag_export.network.transformer import LSTM_WIDTH, Network

__all__ = ["LSTM_WIDTH", "Network"]
