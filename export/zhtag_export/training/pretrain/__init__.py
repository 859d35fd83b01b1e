"""Adapting an encoder to raw text."""

from zhtag_export.training.pretrain.objective import pretrain, pretraining_samples

__all__ = ["pretrain", "pretraining_samples"]
