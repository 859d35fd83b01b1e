"""Encoders, heads and adapters in torch, and the checkpoints that hold them."""
