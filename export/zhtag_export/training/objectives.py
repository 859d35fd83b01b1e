"""Which objective a plan asks for."""

from pathlib import Path

import torch

from zhtag_export.data.reading import Data
from zhtag_export.network.bases import load_base
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.distill import distill
from zhtag_export.training.finetune import finetune
from zhtag_export.training.lexicon.objective import train_lexicon_network


def train(plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float) -> None:
    if plan.distill:
        return distill(plan, data, out, device, save_seconds)
    base = load_base(plan.base)
    objective = train_lexicon_network if plan.lexicon or base.architecture == "lexicon" else finetune
    objective(plan, data, out, device, save_seconds, base)
