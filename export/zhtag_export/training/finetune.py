"""`zhtag train` on a transformer: teaching heads from labelled files, while the others keep their skill."""

import copy
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from zhtag.errors import InputError
from zhtag_export.data.partial import drop_unmarked
from zhtag_export.data.prepare import prepare
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import make_training_set
from zhtag_export.network.adapters import add_adapter
from zhtag_export.network.checkpoint import Checkpoint, extra, with_dropout
from zhtag_export.network.fusion import Fusion
from zhtag_export.network.heads import in_base_order, with_heads
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.objective import Objective
from zhtag_export.training.optimizers import Rate
from zhtag_export.training.rehearsal import refuse_unlabelled, rehearsal_losses
from zhtag_export.training.workplace import Workplace

# What starts from nothing learns faster than the encoder may. Transitions are few, and must grow large.
_RATES = {"heads": 3e-3, "lstms": 1e-3, "transitions": 3e-2}
_ADAPTER_RATE = 7e-4


def _with_embeddings(start: Checkpoint, plan: Plan) -> tuple[Checkpoint, Fusion | None]:
    """The checkpoint with room for the plan's glyphs and pinyin, and the layer that learns them."""
    if not plan.embeddings:
        return start, None
    from zhtag_export.network.glyphs import all_syllables, draw_glyphs  # Slow to import.

    if extra(start.config, "syllables"):
        raise InputError("the base reads pinyin already; train it on without --embeddings")
    config, syllables, glyphs = copy.deepcopy(start.config), [], None
    if "pinyin" in plan.embeddings:
        syllables = config.syllables = all_syllables()
        table = np.zeros((len(syllables) + 1, config.hidden_size), np.float32)
        tensors = start.tensors | {"pinyin_embeddings.weight": table}
        # A joined lexicon network cannot read tokens that carry a syllable.
        start = replace(start, config=config, tensors=tensors, joined={})
    if "glyph" in plan.embeddings:
        glyphs = draw_glyphs(start.character_ids, config.vocab_size, plan.font)
    return start, Fusion(config.hidden_size, glyphs, syllables)


def _frozen_layers(plan: Plan, layers: int, keeps_heads: bool) -> int:
    if plan.freeze is None:
        changes_every_layer = plan.embeddings or plan.adapter
        return layers - 1 if keeps_heads and not changes_every_layer else 0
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


def _rate(plan: Plan, keeps_heads: bool) -> Rate:
    usual = 1e-4 if keeps_heads else 5e-5
    encoder_rate = plan.learning_rate or (_ADAPTER_RATE if plan.adapter else usual)
    rates = _RATES | {"heads": plan.head_learning_rate or _RATES["heads"]}

    def rate(name: str) -> float:
        part, _, _ = name.partition(".")
        return max(rates.get(part, 0), encoder_rate)

    return rate


def fine_tuning(plan: Plan, data: Data, base: Checkpoint, place: Workplace) -> Objective:
    torch.manual_seed(plan.seed)
    data = replace(data, heads=in_base_order(data.heads, base))
    kept = [name for name in base.heads if name not in data.heads]
    start = with_dropout(with_heads(base, data.heads, plan.head), _dropout(plan, bool(kept)))
    layers = start.config.num_hidden_layers
    frozen = _frozen_layers(plan, layers, bool(kept))
    rehearsed = kept if frozen < layers else []
    if not rehearsed:
        refuse_unlabelled(data)
    if plan.head != "softmax":
        data = drop_unmarked(data)
    data = prepare(data, plan, start.character_ids)

    start, fusion = _with_embeddings(start, plan)
    network = Network.from_checkpoint(start).on(place.device)
    original = copy.deepcopy(network).requires_grad_(False) if rehearsed else None
    _freeze(network, kept, frozen, pinyin=bool(fusion or plan.adapter))
    if fusion:
        network.fusion = fusion.to(place.device)
    if plan.adapter:
        add_adapter(network, plan.adapter, frozen)

    batch_tokens = plan.batch_tokens or data.batch_tokens(8192 if place.on_gpu else 1024)
    training_set = make_training_set(plan, data, start, data.heads, batch_tokens)
    gold = GoldLoss(plan, training_set, network, place.device)

    def loss(batch: Packed) -> Tensor:
        mask = batch.mask
        shared = network.through(network.embed(batch.tokens, batch.positions), mask, last=frozen)
        hidden = network.through(shared, mask, first=frozen)
        losses = gold(hidden, batch)
        if original is not None:
            below = shared if frozen else original.embed(batch.tokens, batch.positions)
            before = original.through(below, mask, first=frozen)
            losses += rehearsal_losses(rehearsed, network, hidden, original, before, batch)
        return torch.stack(losses).sum()

    return Objective(
        start=start,
        network=network,
        data=data,
        training_set=training_set,
        loss=loss,
        rate=_rate(plan, bool(kept)),
        default_epochs=training_set.fine_tuning_epochs,
        rehearsed=rehearsed,
    )
