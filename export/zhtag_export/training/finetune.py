"""`zhtag train`: teaching heads from labelled files, while the base's other heads keep their skill."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from zhtag.errors import InputError
from zhtag.model.manifest import Head
from zhtag_export.data.mentions import add_swapped_names
from zhtag_export.data.partial import drop_unmarked
from zhtag_export.data.reading import Data, limit_unlabelled, remove_test_sentences, split_dev
from zhtag_export.data.richest import keep_richest
from zhtag_export.data.stream import Packed
from zhtag_export.network.bases import first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint, extra, set_dropout
from zhtag_export.network.fusion import Fusion
from zhtag_export.network.heads import with_heads
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.losses import divergence
from zhtag_export.training.narrowing import narrow_to_plan
from zhtag_export.training.run import Run

# What starts from nothing learns faster than the encoder may. Transitions are few, and must grow large.
_RATES = {"heads": 3e-3, "lstms": 1e-3, "transitions": 3e-2}
_REHEARSAL_WEIGHT = 2.0
_FEWEST_STEPS = 120  # A small file is repeated until it has had about this many.


def _fusion(start: Checkpoint, plan: Plan) -> Fusion | None:
    if not plan.embeddings:
        return None
    from zhtag_export.network.glyphs import all_syllables, draw_glyphs  # Slow to import.

    config, syllables = start.config, []
    if extra(config, "syllables"):
        raise InputError("the base reads pinyin already; train it on without --embeddings")
    if "pinyin" in plan.embeddings:
        syllables = config.syllables = all_syllables()
        start.tensors["pinyin_embeddings.weight"] = np.zeros(
            (len(syllables) + 1, config.hidden_size), np.float32
        )
    glyphs = (
        draw_glyphs(start.character_ids, config.vocab_size, plan.font) if "glyph" in plan.embeddings else None
    )
    return Fusion(config.hidden_size, glyphs, syllables)


def _frozen_layers(plan: Plan, layers: int, keeps_heads: bool) -> int:
    if plan.freeze is None:
        return layers - 1 if keeps_heads and not plan.embeddings and not plan.feed_forward else 0
    if plan.freeze and plan.feed_forward:
        raise InputError("feed_forward changes every layer, so it cannot go with --freeze")
    if plan.freeze > layers:
        raise InputError(f"--freeze {plan.freeze}: the base has {layers} layers")
    if plan.freeze and plan.embeddings:
        raise InputError("--freeze holds the embeddings still, so it cannot go with --embeddings")
    return plan.freeze


def finetune(plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float) -> None:
    base = first_layers(load_base(plan.base), plan.base_layers)
    torch.manual_seed(plan.seed)
    for name, head in base.heads.items():
        if name in data.heads and set(head.labels) == set(data.heads[name].labels):
            data.heads[name] = Head(kind=head.kind, labels=head.labels)  # In the order that /info has shown.
    start = with_heads(base, data.heads, plan.head)
    if "pos" in start.heads and "fine" not in start.heads:
        raise InputError("pos labels the words of fine: add --task fine=FILE, which may be the same file")
    if plan.head != "softmax":
        drop_unmarked(data)
    remove_test_sentences(data, plan, start.character_ids)
    split_dev(data, plan)
    keep_richest(data)
    limit_unlabelled(data, plan.seed)
    add_swapped_names(data, plan)

    kept = [name for name in base.heads if name not in data.heads]
    frozen = _frozen_layers(plan, start.config.num_hidden_layers, bool(kept))
    set_dropout(start.config, plan.dropout if plan.dropout is not None else 0.0 if kept else 0.1)
    fusion = _fusion(start, plan)
    network = Network.from_checkpoint(start).on(device)
    original = None
    if kept and frozen < start.config.num_hidden_layers:
        original = copy.deepcopy(network).requires_grad_(False)
    still = [f"{part}.{name}." for part in _RATES for name in kept]
    still += [f"bert.encoder.layer.{layer}." for layer in range(frozen)] + ["bert.embeddings."] * (frozen > 0)
    still += ["pinyin_embeddings."] * bool(frozen or fusion)
    for name, parameter in network.named_parameters():
        parameter.requires_grad_(not f"{name}.".startswith(tuple(still)))
    network.fusion = fusion and fusion.to(device)

    characters = sum(len(sentence.text) for corpus in data.corpora for sentence in corpus.sentences)
    largest = 8192 if device.type == "cuda" else 1024
    run = Run(plan, data, start, out, plan.batch_tokens or min(max(characters // 400, 256), largest))
    narrow_to_plan(network, run.stream, plan.feed_forward)
    gold = GoldLoss(run, network, device)

    def loss_at(step: int) -> Tensor:
        batch = Packed.of(*run.stream.draw(step), device)
        mask, owners = batch.mask, batch.owners
        shared = network.through(network.embed(batch.tokens, batch.positions), mask, last=frozen)
        hidden = network.through(shared, mask, frozen)
        losses = gold(hidden, batch)
        if original is not None:
            # Rehearsal: on the same text, the other heads must go on saying what the base says.
            before = shared if frozen else original.embed(batch.tokens, batch.positions)
            before = original.through(before, mask, frozen)
            for name in kept:
                now, then = network.logits(name, hidden, owners), original.logits(name, before, owners)
                losses.append(_REHEARSAL_WEIGHT * divergence(now, then, batch.text, 2))
        return torch.stack(losses).sum()

    encoder_rate = plan.learning_rate or (1e-4 if kept else 5e-5)
    rates = _RATES | {"heads": plan.head_learning_rate or _RATES["heads"]}

    def rate(name: str) -> float:
        return max(rates.get(name.partition(".")[0], 0), encoder_rate)

    steps = run.steps(default_epochs=min(max(_FEWEST_STEPS / run.stream.steps_per_epoch, 2), 30))
    run.fit(network, network, rate, loss_at, steps, save_seconds)
