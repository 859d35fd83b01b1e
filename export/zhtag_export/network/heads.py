"""Giving a base the heads that a run trains."""

import copy
import logging
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from zhtag.model.manifest import Head
from zhtag_export.network.checkpoint import LSTM_WIDTH, Checkpoint, extra
from zhtag_export.recipes.plan import HeadStyle

log = logging.getLogger("zhtag")


def in_base_order(heads: dict[str, Head], base: Checkpoint) -> dict[str, Head]:
    """A head that has the base's labels keeps their order, which /info has shown, and its least score."""
    ordered = dict(heads)
    for name, old in base.heads.items():
        if name in heads and set(old.labels) == set(heads[name].labels):
            ordered[name] = replace(old, transitions=None)
    return ordered


def _warn_of_lost_types(name: str, old: Head, new: Head) -> None:
    if lost := [label for label in old.types if label not in new.types]:
        log.warning("%s will no longer know %s; use a new task name to keep them", name, ", ".join(lost))


def with_heads(base: Checkpoint, heads: dict[str, Head], style: HeadStyle) -> Checkpoint:
    """A retrained head has the files' labels. A linear one keeps the base's rows for shared labels."""
    config = copy.deepcopy(base.config)
    # A word's part of speech is a sum over its characters, which has no use for transitions.
    chained = [name for name, head in heads.items() if style != "softmax" and head.kind != "classes"]
    recurrent = list(heads) if style == "bilstm-crf" else []
    for field, names in (("crf_heads", chained), ("lstm_heads", recurrent)):
        setattr(config, field, [name for name in extra(config, field) if name not in heads] + names)

    replaced = tuple(f"{part}.{name}." for part in ("heads", "lstms", "transitions") for name in heads)
    tensors = {key: each for key, each in base.tensors.items() if not f"{key}.".startswith(replaced)}
    for name, head in heads.items():
        width = 2 * LSTM_WIDTH if name in recurrent else config.hidden_size
        weight, bias = np.zeros((len(head.labels), width), np.float32), np.zeros(len(head.labels), np.float32)
        if old := base.heads.get(name):
            _warn_of_lost_types(name, old, head)
            if name not in recurrent and name not in extra(base.config, "lstm_heads"):
                shared = [label for label in head.labels if label in old.labels]
                rows, old_rows = ([each.labels.index(label) for label in shared] for each in (head, old))
                weight[rows] = base.tensors[f"heads.{name}.weight"][old_rows]
                bias[rows] = base.tensors[f"heads.{name}.bias"][old_rows]
        tensors |= {f"heads.{name}.weight": weight, f"heads.{name}.bias": bias}
        if name in chained:
            tensors[f"transitions.{name}"] = np.zeros((len(bias), len(bias)), np.float32)
        if name in recurrent:
            from torch import nn  # Linear heads need none.

            lstm = nn.LSTM(config.hidden_size, LSTM_WIDTH, bidirectional=True)
            tensors |= {f"lstms.{name}.{key}": each.numpy() for key, each in lstm.state_dict().items()}
    # A joined lexicon network would pull a retrained head back to the old standard.
    joined = {name: mix for name, mix in base.joined.items() if name not in heads}
    return replace(base, config=config, tensors=tensors, heads=base.heads | heads, joined=joined)


def without_least_scores(checkpoint: Checkpoint) -> Checkpoint:
    heads = {name: replace(head, least_score=None) for name, head in checkpoint.heads.items()}
    return replace(checkpoint, heads=heads)


def without_heads(checkpoint: Checkpoint, names: Collection[str]) -> Checkpoint:
    dropped = tuple(f"heads.{name}." for name in names)
    return replace(
        checkpoint,
        tensors={key: each for key, each in checkpoint.tensors.items() if not key.startswith(dropped)},
        heads={name: head for name, head in checkpoint.heads.items() if name not in names},
    )
