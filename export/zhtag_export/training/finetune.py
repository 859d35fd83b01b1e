"""`zhtag train` on a transformer: teaching heads from labelled files, while the others keep their skill."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from zhtag.errors import InputError
from zhtag_export.data.partial import drop_unmarked
from zhtag_export.data.prepare import prepare
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.network.adapters import add_adapter
from zhtag_export.network.bases import first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint, extra, set_dropout
from zhtag_export.network.fusion import Fusion
from zhtag_export.network.heads import in_base_order, with_heads
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.adapter_run import AdapterRun
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.narrowing import narrow_to_plan
from zhtag_export.training.rehearsal import refuse_unlabelled, rehearsal_losses
from zhtag_export.training.run import Run
from zhtag_export.training.sequence_gold import SequenceGoldLoss

# What starts from nothing learns faster than the encoder may. Transitions are few, and must grow large.
_RATES = {"heads": 3e-3, "lstms": 1e-3, "transitions": 3e-2}
_ADAPTER_RATE = 7e-4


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
        changes_every_layer = plan.embeddings or plan.feed_forward or plan.adapter
        return layers - 1 if keeps_heads and not changes_every_layer else 0
    if plan.freeze and plan.feed_forward:
        raise InputError("feed_forward changes every layer, so it cannot go with --freeze")
    if plan.freeze > layers:
        raise InputError(f"--freeze {plan.freeze}: the base has {layers} layers")
    if plan.freeze == layers and plan.adapter:
        raise InputError(f"--adapter has no effect with --freeze {layers}, which leaves it no layer")
    if plan.freeze and plan.embeddings:
        raise InputError("--freeze holds the embeddings still, so it cannot go with --embeddings")
    return plan.freeze


def _freeze(network: Network, kept_heads: list[str], layers: int, pinyin: bool) -> None:
    prefixes = [f"{part}.{name}." for part in _RATES for name in kept_heads]
    prefixes += [f"bert.encoder.layer.{layer}." for layer in range(layers)]
    if layers:
        prefixes.append("bert.embeddings.")
    if layers or pinyin:
        prefixes.append("pinyin_embeddings.")
    for name, parameter in network.named_parameters():
        parameter.requires_grad_(not f"{name}.".startswith(tuple(prefixes)))


def _dropout(plan: Plan, keeps_heads: bool) -> float:
    if plan.dropout is not None:
        return plan.dropout
    return 0.0 if keeps_heads else 0.1


def finetune(
    plan: Plan,
    data: Data,
    out: Path,
    device: torch.device,
    save_seconds: float,
    base: Checkpoint | None = None,
) -> None:
    base = first_layers(base or load_base(plan.base), plan.base_layers)
    torch.manual_seed(plan.seed)
    data.heads = in_base_order(data.heads, base)
    start = with_heads(base, data.heads, plan.head)
    kept = [name for name in base.heads if name not in data.heads]
    frozen = _frozen_layers(plan, start.config.num_hidden_layers, bool(kept))
    rehearses = bool(kept) and frozen < start.config.num_hidden_layers
    if not rehearses:
        refuse_unlabelled(data)
    if plan.head != "softmax":
        drop_unmarked(data)
    prepare(data, plan, start.character_ids, "limited")

    set_dropout(start.config, _dropout(plan, bool(kept)))
    fusion = _fusion(start, plan)
    network = Network.from_checkpoint(start).on(device)
    original = copy.deepcopy(network).requires_grad_(False) if rehearses else None
    _freeze(network, kept, frozen, pinyin=bool(fusion or plan.adapter))
    network.fusion = fusion and fusion.to(device)

    batch_tokens = plan.batch_tokens or data.batch_tokens(8192 if device.type == "cuda" else 1024)
    if plan.adapter:
        add_adapter(network, plan.adapter, frozen)
        run: Run = AdapterRun(plan, data, start, out, batch_tokens, base)
    else:
        run = Run(plan, data, start, out, batch_tokens)
    narrow_to_plan(network, run.stream, plan.feed_forward)
    # Full fine-tuning keeps its released loss, so that its unfinished runs go on as they began.
    gold = (SequenceGoldLoss if plan.adapter and plan.head == "softmax" else GoldLoss)(run, network, device)
    batch_at = run.prefetch(lambda step: Packed.of(*run.stream.draw(step), device))

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step)
        mask = batch.mask
        shared = network.through(network.embed(batch.tokens, batch.positions), mask, last=frozen)
        hidden = network.through(shared, mask, frozen)
        losses = gold(hidden, batch)
        if original is not None:
            before = shared if frozen else original.embed(batch.tokens, batch.positions)
            losses += rehearsal_losses(
                kept, network, hidden, original, original.through(before, mask, frozen), batch
            )
        return torch.stack(losses).sum()

    full_rate = 1e-4 if kept else 5e-5
    encoder_rate = plan.learning_rate or (_ADAPTER_RATE if plan.adapter else full_rate)
    rates = _RATES | {"heads": plan.head_learning_rate or _RATES["heads"]}

    def rate(name: str) -> float:
        return max(rates.get(name.partition(".")[0], 0), encoder_rate)

    run.fit(network, network, rate, loss_at, run.steps(run.fine_tuning_epochs), save_seconds)
