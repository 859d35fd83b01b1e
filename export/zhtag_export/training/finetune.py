"""`zhtag train`: teaching heads from labelled files, while the base's other heads keep their skill."""

import copy
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from zhtag.errors import InputError
from zhtag.model.manifest import Head
from zhtag.text.document import BLANK, UNK
from zhtag_export.checkpoint import Checkpoint
from zhtag_export.network import Network
from zhtag_export.training.bases import load_base
from zhtag_export.training.data import Data, remove_test_sentences, split_dev
from zhtag_export.training.losses import divergence, label_loss
from zhtag_export.training.plan import Plan
from zhtag_export.training.run import Run
from zhtag_export.training.stream import Packed

_HEAD_RATE = 3e-3  # New heads start from nothing, and learn much faster than the encoder may.
_REHEARSAL_WEIGHT = 2.0
_FEWEST_STEPS = 120  # A small file is repeated until it has had about this many.

log = logging.getLogger("zhtag")


def _with_heads(base: Checkpoint, heads: dict[str, Head]) -> Checkpoint:
    """A retrained head has the files' labels, and starts from the base's rows for those that it shares."""
    tensors = dict(base.tensors)
    for name, head in heads.items():
        old = base.heads[name].labels if name in base.heads else ()
        if lost := [label for label in base.heads[name].types if label not in head.types] if old else []:
            log.warning("%s will no longer know %s; use a new task name to keep them", name, ", ".join(lost))
        for key, shape in ((f"heads.{name}.weight", (base.config.hidden_size,)), (f"heads.{name}.bias", ())):
            blank = np.zeros(shape, np.float32)
            tensors[key] = np.stack(
                [base.tensors[key][old.index(each)] if each in old else blank for each in head.labels]
            )
    return replace(base, tensors=tensors, heads=base.heads | heads)


def finetune(plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float) -> None:
    base = load_base(plan.base)
    start = _with_heads(base, data.heads)
    if "pos" in start.heads and "fine" not in start.heads:
        raise InputError("pos labels the words of fine: add --task fine=FILE, which may be the same file")
    remove_test_sentences(data, plan, start.character_ids)
    split_dev(data, plan)

    kept = [name for name in base.heads if name not in data.heads]
    layers = start.config.num_hidden_layers
    frozen = plan.freeze if plan.freeze is not None else layers - 1 if kept else 0
    if frozen > layers:
        raise InputError(f"--freeze {frozen}: the base has {layers} layers")
    dropout = plan.dropout if plan.dropout is not None else 0.0 if kept else 0.1
    start.config.update({"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": dropout})
    network = Network.from_checkpoint(start).to(device)
    original = copy.deepcopy(network).requires_grad_(False) if kept and frozen < layers else None
    fixed = [network.heads[name] for name in kept] + list(network.bert.encoder.layer)[:frozen]
    for module in fixed + [network.bert.embeddings] * (frozen > 0):
        module.requires_grad_(False)

    characters = sum(len(sentence.text) for corpus in data.corpora for sentence in corpus.sentences)
    largest = 8192 if device.type == "cuda" else 1024
    run = Run(plan, data, start, out, plan.batch_tokens or min(max(characters // 400, 256), largest))

    def loss_at(step: int) -> Tensor:
        batch = Packed.of(*run.stream.draw(step), device)
        mask = batch.mask
        shared = network.through(network.embed(batch.tokens, batch.positions), mask, last=frozen)
        hidden = network.through(shared, mask, frozen)
        losses = [
            plan.weights.get(name, 1) * label_loss(network.heads[name](hidden), labels)
            for name, labels in zip(data.heads, batch.labels, strict=True)
        ]
        if original is not None:
            # Rehearsal: on the same text, the other heads must go on saying what the base says.
            with torch.no_grad():
                before = original.through(
                    shared if frozen else original.embed(batch.tokens, batch.positions), mask, frozen
                )
            text = (batch.tokens > BLANK) | (batch.tokens == UNK)
            for name in kept:
                head = network.heads[name]
                losses.append(_REHEARSAL_WEIGHT * divergence(head(hidden), head(before), text, 2))
        return torch.stack(losses).sum()

    encoder_rate = plan.learning_rate or (1e-4 if kept else 5e-5)

    def rate(name: str) -> float:
        return encoder_rate if name.startswith("bert.") else max(_HEAD_RATE, encoder_rate)

    steps = run.steps(default_epochs=min(max(_FEWEST_STEPS / run.stream.steps_per_epoch, 2), 30))
    run.fit(network, network, rate, loss_at, steps, save_seconds)
