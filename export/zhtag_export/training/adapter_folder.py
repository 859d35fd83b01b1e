"""An adapter's folder. It is written as the run goes, and is enough to go on from."""

from dataclasses import asdict
from pathlib import Path

import torch

from zhtag.errors import ModelError
from zhtag.text.arrays import Floats
from zhtag_export.destination import ADAPTER, staged
from zhtag_export.network.adapters import AdapterCard, base_digest, check_base, read_adapter, save_adapter
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.identity import options_digest
from zhtag_export.training.loop import History, Progress
from zhtag_export.training.objective import Objective


class AdapterFolder:
    def __init__(self, path: Path, plan: Plan, base: Checkpoint, objective: Objective) -> None:
        assert plan.adapter is not None and plan.base is not None
        self._path, self._base = path, base
        self._card = AdapterCard(
            base=str(Path(plan.base).resolve()) if Path(plan.base).exists() else plan.base,
            base_digest=base_digest(base),
            base_layers=plan.base_layers,
            settings=plan.adapter,
            heads=objective.data.heads,
            head_style=plan.head,
            options_digest=options_digest(plan),
            terms=objective.start.terms,
        )

    def _write(self, tensors: dict[str, Floats], history: History, **fields: object) -> None:
        # The best weights so far are not carried, so neither is their score.
        record = {key: value for key, value in asdict(history).items() if not key.startswith("best")}
        with staged(self._path, ADAPTER) as path:
            save_adapter(self._card.model_copy(update={"history": record, **fields}), tensors, path)

    def _is_finished(self) -> bool:
        if not (self._path / ADAPTER).exists():
            return False
        card, _ = read_adapter(self._path)
        return card.finished

    def save_progress(self, progress: Progress) -> None:
        if self._is_finished():
            return  # A finished adapter stays until its successor is finished.
        tensors = {name: each.numpy() for name, each in progress.weights.items()}
        self._write(tensors, progress.history, cursors=progress.cursors)

    def load_progress(self) -> Progress | None:
        """The corpora are not compared: a later release may read a line of them otherwise."""
        if not (self._path / ADAPTER).exists() or self._is_finished():
            return None
        card, tensors = read_adapter(self._path)
        if (card.options_digest, card.heads) != (self._card.options_digest, self._card.heads):
            raise ModelError(
                f"{self._path} holds an unfinished run with other options or labels: "
                "repeat its command to resume it, or delete that folder"
            )
        check_base(card, self._path, self._base, self._card.base)
        weights = {name: torch.tensor(each) for name, each in tensors.items()}
        return Progress(weights, History(**card.history), card.cursors)

    def finish(self, tensors: dict[str, Floats], history: History) -> None:
        self._write(tensors, history, finished=True)
