"""`zhtag train` on the lexicon network: from nothing, or on from a model that has one."""

import copy
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from zhtag_export.data.prepare import prepare
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.destination import work_folder
from zhtag_export.network.characters import unify
from zhtag_export.network.checkpoint import Checkpoint, transformer_only
from zhtag_export.network.heads import in_base_order, with_heads
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.recipes.effects import check_for_lexicon_network
from zhtag_export.recipes.plan import LexiconSettings, Plan
from zhtag_export.training.lexicon.start import first_checkpoint, listed_words
from zhtag_export.training.optimizers import MIXED
from zhtag_export.training.rehearsal import refuse_unlabelled, rehearsal_losses
from zhtag_export.training.run import Run
from zhtag_export.training.sequence_gold import SequenceGoldLoss

_MATRIX_RATE, _BIAS_RATE, _HEAD_RATE = 4e-3, 2e-3, 2e-3
_TABLE_RATES = {"encoder.characters.weight": 1e-2, "encoder.pairs.weight": 0.035}
# Fine-tuning moves the encoder gently, and its new heads fast.
_FINE_TUNING_RATE, _NEW_HEAD_RATE = 4e-4, 1e-2


def train_lexicon_network(
    plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float, base: Checkpoint
) -> None:
    data.heads = in_base_order(data.heads, base)
    torch.manual_seed(plan.seed)
    if plan.lexicon:
        base = replace(
            transformer_only(base, "a new lexicon network's base"), character_ids=unify(base.character_ids)
        )
        words = listed_words(plan.lexicon.lists, base.character_ids, plan.encoding)
        texts = prepare(data, plan, base.character_ids, "none")
        start = first_checkpoint(plan, base, data.heads, words, texts, work_folder(out))
    else:
        check_for_lexicon_network(plan)
        if base.heads.keys() <= data.heads.keys():
            refuse_unlabelled(data)
        start = with_heads(base, data.heads, "softmax")
        prepare(data, plan, start.character_ids, "limited")
    kept = [name for name in start.heads if name not in data.heads]
    network = LexiconNetwork.from_checkpoint(start).to(device)
    original = copy.deepcopy(network).requires_grad_(False) if kept else None
    for name in kept:
        network.heads[name].requires_grad_(False)
    if not kept:  # Noise would hide from rehearsal what has really changed.
        network.encoder.dropout = 0.1
        network.feature_dropout = (plan.lexicon or LexiconSettings()).feature_dropout
    if plan.dropout is not None:
        network.encoder.dropout = plan.dropout

    run = Run(plan, data, start, out, plan.batch_tokens or data.batch_tokens(4096))
    gold = SequenceGoldLoss(run, network, device)
    batch_at = run.prefetch(lambda step: Packed.of(*run.stream.draw(step), device))

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step)
        hidden = network.encode(batch.tokens)
        losses = gold(hidden, batch)
        if original is not None:
            losses += rehearsal_losses(kept, network, hidden, original, original.encode(batch.tokens), batch)
        return torch.stack(losses).sum()

    matrix_rate = plan.learning_rate or (_MATRIX_RATE if plan.lexicon else _FINE_TUNING_RATE)
    head_rate = plan.head_learning_rate or (_HEAD_RATE if plan.lexicon else _NEW_HEAD_RATE)

    def rate(name: str) -> float:
        if name.startswith("heads."):
            return head_rate
        usual = _BIAS_RATE if "bias" in name else _TABLE_RATES.get(name, _MATRIX_RATE)
        return usual * matrix_rate / _MATRIX_RATE

    steps = run.steps(max(run.fine_tuning_epochs, 10) if plan.lexicon else run.fine_tuning_epochs)
    run.fit(network, network, rate, loss_at, steps, save_seconds, MIXED)
