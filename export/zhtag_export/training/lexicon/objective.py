"""Training the lexicon network from labelled files, word lists and plain text."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from zhtag_export.data.mentions import add_swapped_names
from zhtag_export.data.reading import Data, remove_test_sentences, split_dev
from zhtag_export.data.stream import Packed
from zhtag_export.data.transcripts import add_punctuated
from zhtag_export.network.bases import load_base
from zhtag_export.network.characters import unify
from zhtag_export.network.checkpoint import load_checkpoint, save_checkpoint
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.lexicon.start import first_checkpoint
from zhtag_export.training.optimizers import MIXED
from zhtag_export.training.run import Run, work_folder

_TABLE_RATES = {"encoder.characters.weight": 1e-2, "encoder.pairs.weight": 0.12}


def train_lexicon_network(
    plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float
) -> None:
    assert plan.lexicon is not None
    base = load_base(plan.base)
    base = replace(base, character_ids=unify(base.character_ids))
    for name, head in base.heads.items():
        if name in data.heads and set(head.labels) == set(data.heads[name].labels):
            data.heads[name] = head
    remove_test_sentences(data, plan, base.character_ids)
    split_dev(data, plan)
    texts = [sentence.text for corpus in data.corpora for sentence in corpus.sentences]
    data.corpora = [corpus for corpus in data.corpora if corpus.source.tasks]
    add_swapped_names(data, plan)
    add_punctuated(data, plan.seed)

    torch.manual_seed(plan.seed)
    kept = work_folder(out) / "start"
    if not kept.exists():
        save_checkpoint(
            first_checkpoint(base, data.heads, texts, plan.lexicon, plan.encoding, plan.seed), kept
        )
    start = load_checkpoint(kept)
    network = LexiconNetwork.from_checkpoint(start).to(device)
    network.encoder.dropout = 0.1 if plan.dropout is None else plan.dropout
    network.feature_dropout = plan.lexicon.feature_dropout
    run = Run(plan, data, start, out, plan.batch_tokens or 4096)
    gold = GoldLoss(run, network, device)

    def loss_at(step: int) -> Tensor:
        batch = Packed.of(*run.stream.draw(step), device)
        return torch.stack(gold(network.encode(batch.tokens), batch)).sum()

    def rate(name: str) -> float:
        if name.startswith("heads.") or "bias" in name:
            return plan.head_learning_rate or 2e-3
        return _TABLE_RATES.get(name) or plan.learning_rate or 4e-3

    run.fit(network, network, rate, loss_at, run.steps(default_epochs=10), save_seconds, MIXED)
