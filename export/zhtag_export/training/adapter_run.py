"""A run whose result is an adapter. Its folder is written as it goes, and is enough to go on from."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

import torch

from zhtag.errors import ModelError
from zhtag.text.arrays import Floats
from zhtag_export.data.reading import Data
from zhtag_export.destination import ADAPTER, staged, work_folder
from zhtag_export.evaluation.calibration import temperatures, tempered
from zhtag_export.network.adapters import AdapterCard, read_adapter, save_adapter
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.identity import options_digest
from zhtag_export.training.loop import History, Progress
from zhtag_export.training.run import Run, live_tagger


class AdapterRun(Run):
    def __init__(
        self, plan: Plan, data: Data, start: Checkpoint, out: Path, batch_tokens: int, base: Checkpoint
    ) -> None:
        super().__init__(plan, data, start, out, batch_tokens)
        assert plan.adapter is not None
        name = plan.base or "news"
        self._card = AdapterCard(
            base=str(Path(name).resolve()) if Path(name).exists() else name,
            base_digest=base.digest(),
            base_layers=plan.base_layers,
            settings=plan.adapter,
            heads=data.heads,
            head_style=plan.head,
            options_digest=options_digest(plan),
        )
        self.portable = self

    def _write(self, tensors: dict[str, Floats], history: History, **fields: object) -> None:
        # The best weights so far are not carried, so neither is their score.
        record = {key: value for key, value in asdict(history).items() if not key.startswith("best")}
        with staged(self.out, ADAPTER) as path:
            save_adapter(self._card.model_copy(update={"history": record, **fields}), tensors, path)

    def _unfinished(self) -> bool:
        return (self.out / ADAPTER).exists() and not read_adapter(self.out)[0].finished

    def save_progress(self, progress: Progress) -> None:
        if (self.out / ADAPTER).exists() and not self._unfinished():
            return  # A finished adapter stays until its successor is finished.
        tensors = {name: each.numpy() for name, each in progress.weights.items()}
        self._write(tensors, progress.history, cursors=progress.cursors)

    def load_progress(self) -> Progress | None:
        """The corpora are not compared: a later release may read a line of them otherwise."""
        if not self._unfinished():
            return None
        card, tensors = read_adapter(self.out)
        same = ("base_digest", "options_digest", "heads")
        if any(getattr(card, name) != getattr(self._card, name) for name in same):
            raise ModelError(
                f"{self.out} holds an unfinished run with other options or another base: "
                "repeat its command to resume it, or delete that folder"
            )
        weights = {name: torch.tensor(each) for name, each in tensors.items()}
        return Progress(weights, History(**card.history), card.cursors)

    def _export(self, network: TaggingNetwork, history: History) -> None:
        tensors = {
            name: each.detach().cpu().numpy()
            for name, each in network.named_parameters()
            if each.requires_grad
        }
        found = temperatures(live_tagger(network, self.start), self.data.dev) if self.plan.calibrate else {}
        self._write(tempered(replace(self.start, tensors=tensors), found).tensors, history, finished=True)
        shutil.rmtree(work_folder(self.out), ignore_errors=True)
