"""`zhtag train` on the lexicon network: from nothing, or on from a model that has one."""

import copy
from dataclasses import replace

import torch
from torch import Tensor

from zhtag_export.data.prepare import mix, set_aside
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import make_training_set
from zhtag_export.network.characters import unify
from zhtag_export.network.checkpoint import Checkpoint, transformer_only
from zhtag_export.network.heads import in_base_order, with_heads
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.recipes.effects import check_for_lexicon_network
from zhtag_export.recipes.plan import LexiconSettings, Plan
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.lexicon.start import first_checkpoint
from zhtag_export.training.objective import Objective
from zhtag_export.training.optimizers import MIXED, Rate
from zhtag_export.training.rehearsal import refuse_unlabelled, rehearsal_losses
from zhtag_export.training.workplace import Workplace

_MATRIX_RATE, _BIAS_RATE, _HEAD_RATE = 4e-3, 2e-3, 2e-3
_TABLE_RATES = {"encoder.characters.weight": 1e-2, "encoder.pairs.weight": 0.035}
# Fine-tuning moves the encoder gently, and its new heads fast.
_FINE_TUNING_RATE, _NEW_HEAD_RATE = 4e-4, 1e-2


def _character_source(base: Checkpoint) -> Checkpoint:
    """A new lexicon network takes only its characters from the base."""
    base = transformer_only(base, "a new lexicon network's base")
    return replace(base, character_ids=unify(base.character_ids))


def _labelled(data: Data) -> Data:
    return replace(data, corpora=[corpus for corpus in data.corpora if corpus.source.tasks])


def lexicon_rate(matrix_rate: float, head_rate: float) -> Rate:
    """The tables and biases keep their ratios to the matrices."""

    def rate(name: str) -> float:
        if name.startswith("heads."):
            return head_rate
        usual = _BIAS_RATE if "bias" in name else _TABLE_RATES.get(name, _MATRIX_RATE)
        return usual * matrix_rate / _MATRIX_RATE

    return rate


def _rate(plan: Plan) -> Rate:
    matrix_rate = plan.learning_rate or (_MATRIX_RATE if plan.lexicon else _FINE_TUNING_RATE)
    head_rate = plan.head_learning_rate or (_HEAD_RATE if plan.lexicon else _NEW_HEAD_RATE)
    return lexicon_rate(matrix_rate, head_rate)


def network_to_train(plan: Plan, start: Checkpoint, place: Workplace) -> LexiconNetwork:
    network = LexiconNetwork.from_checkpoint(start).to(place.device)
    if start.edges and not plan.edges:  # The edge networks that it keeps read these vectors too.
        network.encoder.pairs.requires_grad_(False)
    return network


def lexicon_training(plan: Plan, data: Data, base: Checkpoint, place: Workplace) -> Objective:
    torch.manual_seed(plan.seed)
    data = replace(data, heads=in_base_order(data.heads, base))
    kept = [] if plan.lexicon else [name for name in base.heads if name not in data.heads]
    if plan.lexicon:
        base = _character_source(base)
    else:
        check_for_lexicon_network(plan)
    # Unlabelled text is for rehearsal, for the first vectors of pairs, or for the edge networks.
    if not (kept or plan.lexicon or plan.edges):
        refuse_unlabelled(data)
    real = set_aside(data, plan, base.character_ids)
    data = mix(real if kept else _labelled(real), plan)
    if plan.lexicon:
        start = first_checkpoint(plan, base, real, place.folder)
    else:
        start = with_heads(base, data.heads, "softmax")

    network = network_to_train(plan, start, place)
    original = copy.deepcopy(network).requires_grad_(False) if kept else None
    for name in kept:
        network.heads[name].requires_grad_(False)
    if not kept:  # Noise would hide from rehearsal what has really changed.
        network.encoder.dropout = 0.1
        network.feature_dropout = (plan.lexicon or LexiconSettings()).feature_dropout
    if plan.dropout is not None:
        network.encoder.dropout = plan.dropout

    batch_tokens = plan.batch_tokens or data.batch_tokens(4096)
    training_set = make_training_set(plan, data, start, data.heads, batch_tokens)
    gold = GoldLoss(plan, training_set, network, place.device)

    def loss(batch: Packed) -> Tensor:
        hidden = network.encode(batch.tokens)
        losses = gold(hidden, batch)
        if original is not None:
            losses += rehearsal_losses(kept, network, hidden, original, original.encode(batch.tokens), batch)
        return torch.stack(losses).sum()

    epochs = training_set.fine_tuning_epochs
    return Objective(
        start=start,
        network=network,
        data=data,
        training_set=training_set,
        loss=loss,
        rate=_rate(plan),
        default_epochs=max(epochs, 10) if plan.lexicon else epochs,
        method=MIXED,
        rehearsed=kept,
        real_corpora=real.corpora,
    )
