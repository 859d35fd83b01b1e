"""What fine-tuning and distillation share: batches, dev scores, and the model folder at the end."""

import json
import logging
import math
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from zhtag.errors import InputError, ModelError, ZhtagError
from zhtag.model.folder import ModelFolder, open_folder
from zhtag.model.manifest import Head
from zhtag.model.session import Session
from zhtag.tagger import Tagger
from zhtag.text.arrays import Floats, Ids
from zhtag.text.windows import SPECIAL_TOKENS
from zhtag_export.convert.folder import write_folder
from zhtag_export.data.augment import Augmenter
from zhtag_export.data.partial import ambiguous_labels, label_sets
from zhtag_export.data.prefetch import Prefetched
from zhtag_export.data.reading import Data
from zhtag_export.data.samples import make_samples
from zhtag_export.data.stream import Stream, Streams
from zhtag_export.destination import CHECKPOINT, RECORD, staged
from zhtag_export.destination import work_folder as work_folder
from zhtag_export.evaluation.calibration import temperatures, tempered
from zhtag_export.evaluation.scoring import compare, overall
from zhtag_export.network.checkpoint import Checkpoint, save_checkpoint
from zhtag_export.network.heads import without_heads
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.recipes.plan import Plan, RunOptions
from zhtag_export.training.identity import content_digest, options_digest
from zhtag_export.training.identity import fingerprint as fingerprint
from zhtag_export.training.loop import Batches, History, Portable, Saving, Schedule, Trainer
from zhtag_export.training.optimizers import ADAMW, Method

_FEWEST_STEPS = 120  # A small file is repeated until it has had about this many.

T = TypeVar("T")

log = logging.getLogger("zhtag")


class _TorchSession(Session):
    """Lets the serving code decode a network that is still being trained."""

    def __init__(self, network: TaggingNetwork) -> None:
        self._network = network
        self._place = next(network.parameters()).device
        self.device = self._place.type

    @property
    def batch_tokens(self) -> int:
        return 32768 if self.device == "cuda" else 1024

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        with torch.inference_mode():
            logits = self._network(torch.tensor(input_ids, device=self._place).long())
        return [logits[head].cpu().numpy() for head in heads]


def live_tagger(network: TaggingNetwork, checkpoint: Checkpoint) -> Tagger:
    transitions = {
        f"transitions.{name}": each.detach().cpu().numpy() for name, each in network.transitions.items()
    }
    manifest = replace(checkpoint, tensors=transitions).manifest("training", {})
    # Calibration must see every entity, whatever the temperature.
    manifest = replace(manifest, least_score=0)
    return Tagger(
        ModelFolder(Path(), manifest, checkpoint.character_ids, checkpoint.lexicon), _TorchSession(network)
    )


def write_record(folder: Path, plan: RunOptions, history: History, **more: object) -> None:
    record = {"plan": plan.model_dump(mode="json"), **vars(history), **more}
    (folder / RECORD).write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")


class Run:
    def __init__(
        self,
        plan: Plan,
        data: Data,
        start: Checkpoint,
        out: Path,
        batch_tokens: int,
        teacher: Checkpoint | None = None,
    ) -> None:
        if "pos" in start.heads and "fine" not in start.heads:
            raise InputError("pos labels the words of fine: add --task fine=FILE, which may be the same file")
        self.plan, self.data, self.start, self.out = plan, data, start, out
        self.portable: Portable | None = None
        gold = plan.distill is None or plan.distill.gold
        self.taught: Mapping[str, Head] = {name: start.heads[name] for name in data.heads if gold}
        self.allowed, outside = label_sets([corpus.source for corpus in data.corpora], self.taught)
        samples = [
            make_samples(
                each.sentences,
                each.source.tasks,
                self.taught,
                start,
                each.source.relabel,
                plain,
                ambiguous_labels(each.source, self.taught, self.allowed),
            )
            for each, plain in zip(data.corpora, outside, strict=True)
        ]
        total = sum(map(len, samples))
        shares = [
            corpus.source.share or len(each) / total
            for corpus, each in zip(data.corpora, samples, strict=True)
        ]
        augment = Augmenter(plan.augment, start.character_ids, start.window - SPECIAL_TOKENS)
        self.stream = Stream(samples, shares, augment, batch_tokens, start.window, plan.seed, plan.row_tokens)
        self.gold_stream = None
        if plan.distill and (tokens := plan.distill.gold_tokens):
            labelled = [bool(corpus.source.tasks) for corpus in data.corpora]
            gold_samples, gold_shares = list(compress(samples, labelled)), list(compress(shares, labelled))
            self.gold_stream = Stream(
                gold_samples, gold_shares, augment, tokens, start.window, plan.seed + 1, plan.row_tokens
            )
        self._streams = Streams(filter(None, (self.stream, self.gold_stream)))
        self._batches: Batches = self._streams
        models = [each.digest() for each in (start, teacher) if each]
        dev = (each.text for sentences in data.dev.values() for each in sentences)
        self._identity = content_digest(chain([options_digest(plan), *models], dev, *samples))
        self._fingerprint = fingerprint(plan, samples)
        for corpus, each in zip(data.corpora, samples, strict=True):
            log.info(
                "%s: %d samples, with %s",
                corpus.source.file,
                len(each),
                ", ".join(corpus.source.tasks) or "no labels",
            )

    def prefetch(self, build: Callable[[int], T]) -> Callable[[int], T]:
        """`build` draws a step's batches from the streams. It then runs a step ahead, on another thread."""
        self._batches = batches = Prefetched(self._streams, build)
        return batches

    @property
    def fine_tuning_epochs(self) -> float:
        return min(max(_FEWEST_STEPS / self.stream.steps_per_epoch, 2), 30)

    def steps(self, default_epochs: float) -> int:
        if self.plan.steps and not self.plan.epochs:
            return self.plan.steps
        return math.ceil((self.plan.epochs or default_epochs) * self.stream.steps_per_epoch)

    def dev_scores(self, tagger: Tagger) -> dict[str, float]:
        dev = {
            task: each
            for task, each in self.data.dev.items()
            if task in tagger.manifest.heads and task not in self.plan.auxiliary
        }
        return {task: round(overall(compare(tagger, task, each)).f1, 2) for task, each in dev.items()}

    def fit(
        self,
        network: TaggingNetwork,
        model: nn.Module,
        rate: Callable[[str], float],
        loss_at: Callable[[int], Tensor],
        steps: int,
        save_seconds: float,
        method: Method = ADAMW,
    ) -> None:
        """Trains `model`, which is or holds `network`, and exports the network."""
        plan = self.plan
        schedule = Schedule(steps, plan.minutes, plan.evaluations, plan.seed)
        bundled = None if plan.base or plan.distill else open_folder().manifest.name
        saving = Saving(
            work_folder(self.out) / "state.pt",
            self._identity,
            save_seconds,
            bundled,
            self._fingerprint,
            self.portable,
        )
        history = Trainer(model, rate, self._batches, schedule, saving, method).fit(
            loss_at, lambda: self.dev_scores(live_tagger(network, self.start))
        )
        self._export(network, history)

    def _export(self, network: TaggingNetwork, history: History) -> None:
        # Saved first, so that hours of training survive a failure of what follows.
        trained = without_heads(replace(self.start, tensors=network.tensors()), self.plan.auxiliary)
        kept = work_folder(self.out) / CHECKPOINT
        save_checkpoint(trained, kept)
        try:
            found = temperatures(live_tagger(network, trained), self.data.dev) if self.plan.calibrate else {}
            trained = tempered(trained, found)
            with staged(self.out) as path:
                write_folder(trained, path, self.out.resolve().name)
                served = self.dev_scores(Tagger.load(path, "cpu"))
                write_record(path, self.plan, history, served_dev=served, temperatures=found)
                save_checkpoint(trained, path / CHECKPOINT)
        except (ZhtagError, OSError) as error:
            raise ModelError(f"{error}; the trained weights are in {kept}, for zhtag export") from None
        shutil.rmtree(work_folder(self.out), ignore_errors=True)
        for task, score in served.items():
            log.info("%s: F1 %.2f on %d dev sentences, as served", task, score, len(self.data.dev[task]))
