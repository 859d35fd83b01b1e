"""The optimisation loop: schedule, mixed precision, progress, the best weights, and resuming."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from zhtag.errors import FileError, ModelError
from zhtag_export.training.optimizers import ADAMW, Method

STATE = "state.pt"

_RESTART_STEPS = 20  # Of warm-up, for an optimiser that starts anew in the middle of a run.
_REPORT_SECONDS = 10

log = logging.getLogger("zhtag")


class Batches(Protocol):
    cursors: list[int]


@dataclass
class Schedule:
    steps: int
    minutes: float | None
    evaluations: int
    seed: int

    def progress(self, step: int, seconds: float) -> float:
        """Time counts as progress too, so that a run with a budget still ends at a low rate."""
        by_time = seconds / (60 * self.minutes) if self.minutes else 0
        return min(max(step / self.steps, by_time), 1)


@dataclass
class History:
    step: int = 0
    seconds: float = 0.0
    best_score: float = -math.inf
    best_step: int = 0
    evaluations: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Progress:
    weights: dict[str, Tensor]
    history: History
    cursors: list[int]


class Portable(Protocol):
    """Keeps a run's progress without the optimiser's state: small enough to take to another machine."""

    def save_progress(self, progress: Progress) -> None: ...

    def load_progress(self) -> Progress | None: ...


@dataclass
class Saving:
    file: Path
    fingerprint: str  # Of the options and data, so that only the same run resumes.
    seconds: float
    portable: Portable | None = None


def half_type(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the hardware has. Emulating one is slower than fp32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    features = torch.cpu.get_capabilities()
    return torch.bfloat16 if features.get("amx_bf16") or features.get("avx512_bf16") else None


class Trainer:
    def __init__(
        self,
        model: nn.Module,
        rate: Callable[[str], float],
        batches: Batches,
        schedule: Schedule,
        saving: Saving,
        method: Method = ADAMW,
    ) -> None:
        """Trains the parameters of `model` that require gradients, each at the peak `rate` of its name."""
        self._model, self._batches, self._schedule, self._saving = model, batches, schedule, saving
        self._parameters = {name: each for name, each in model.named_parameters() if each.requires_grad}
        self._method = method
        self._optimizers = method.optimizers(self._parameters, rate)
        self._device = next(model.parameters()).device
        self._half = half_type(self._device)
        self._scaler = torch.GradScaler(self._device.type, enabled=self._half == torch.float16)
        self._best: dict[str, Tensor] = {}
        self._restarted_at = -_RESTART_STEPS
        self.history = History()

    def _weights(self) -> dict[str, Tensor]:
        return {name: each.detach().to("cpu", copy=True) for name, each in self._parameters.items()}

    def _save(self) -> None:
        file = self._saving.file
        file.parent.mkdir(parents=True, exist_ok=True)
        state = {
            "fingerprint": self._saving.fingerprint,
            "history": vars(self.history),
            "cursors": self._batches.cursors,
            "weights": self._weights(),
            "best": self._best,
            "optimizer": self._optimizers[0].state_dict(),
            "other_optimizers": [each.state_dict() for each in self._optimizers[1:]],
            "scaler": self._scaler.state_dict(),
        }
        try:
            torch.save(state, file.with_suffix(".new"))
        except RuntimeError:  # torch's word for any failure to write.
            file.with_suffix(".new").unlink(missing_ok=True)
            raise FileError(
                f"cannot write {file}: the disk may be full; the same command resumes the run"
            ) from None
        file.with_suffix(".new").replace(file)  # A kill while saving leaves the last one whole.
        if self._saving.portable:
            self._saving.portable.save_progress(
                Progress(self._weights(), self.history, self._batches.cursors)
            )

    def _resume(self) -> None:
        progress = self._saving.portable.load_progress() if self._saving.portable else None
        self._resume_from_state()
        if progress and progress.history.step > self.history.step:
            self._model.load_state_dict(progress.weights, strict=False)
            self.history, self._batches.cursors, self._best = progress.history, progress.cursors, {}
            self._restarted_at = self.history.step
        if self.history.step:
            log.info("resuming at step %d", self.history.step)

    def _resume_from_state(self) -> None:
        if not self._saving.file.exists():
            return
        state = torch.load(self._saving.file, map_location="cpu", weights_only=True)
        if state["fingerprint"] != self._saving.fingerprint:
            raise ModelError(
                f"{self._saving.file.parent} holds an unfinished run with other options, data or base: "
                "repeat its command to resume it, or delete that folder"
            )
        self._model.load_state_dict(state["weights"], strict=False)
        saved = [state["optimizer"], *state["other_optimizers"]]
        for optimizer, its_state in zip(self._optimizers, saved, strict=True):
            optimizer.load_state_dict(its_state)
        if state["scaler"]:  # Empty if the run began without fp16.
            self._scaler.load_state_dict(state["scaler"])
        self._batches.cursors, self._best = state["cursors"], state["best"]
        self.history = History(**state["history"])

    def _step(self, loss_at: Callable[[int], Tensor], progress: float) -> Tensor:
        factor = self._method.rate_factor(progress, self._schedule.steps)
        factor *= min((self.history.step + 1 - self._restarted_at) / _RESTART_STEPS, 1)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * factor
        # Each step has its own seed, so that dropout is the same in a run that was resumed.
        torch.manual_seed(self._schedule.seed * 1_000_003 + self.history.step)
        with torch.autocast(self._device.type, self._half, enabled=self._half is not None):
            loss = loss_at(self.history.step)
        self._model.zero_grad()
        self._scaler.scale(loss).backward()
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        dense = [
            each for each in self._parameters.values() if each.grad is not None and not each.grad.is_sparse
        ]
        nn.utils.clip_grad_norm_(dense, 1.0)
        for optimizer in self._optimizers:
            self._scaler.step(optimizer)
        self._scaler.update()
        self.history.step += 1
        return loss.detach()

    def _evaluate(self, evaluate: Callable[[], dict[str, float]], loss: float) -> None:
        history = self.history
        self._model.eval()
        scores = evaluate()
        self._model.train()
        history.evaluations.append({"step": history.step, "loss": round(loss, 4), "dev": scores})
        mean = sum(scores.values()) / max(len(scores), 1)
        if mean >= history.best_score:
            history.best_score, history.best_step, self._best = mean, history.step, self._weights()
        shown = ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
        log.info("step %d: loss %.4f%s", history.step, loss, shown and f", dev {shown}")

    def fit(self, loss_at: Callable[[int], Tensor], evaluate: Callable[[], dict[str, float]]) -> History:
        """Leaves the model with the weights whose mean dev score was best; of equals, the last."""
        self._resume()
        history, schedule = self.history, self._schedule
        log.info("training %d steps on %s in %s", schedule.steps, self._device, self._half or torch.float32)
        self._model.train()
        reported = saved = time.monotonic()
        began = reported - history.seconds
        losses: list[Tensor] = []
        progress = schedule.progress(history.step, history.seconds)
        while progress < 1:
            losses.append(self._step(loss_at, progress))
            now = time.monotonic()
            history.seconds = now - began
            progress = schedule.progress(history.step, history.seconds)
            if int(progress * schedule.evaluations) > len(history.evaluations) or progress == 1:
                self._evaluate(evaluate, _mean(losses))
                losses = []
            elif now - reported > _REPORT_SECONDS:
                left = timedelta(seconds=round(history.seconds * (1 - progress) / progress))
                log.info(
                    "step %d: %.0f%%, loss %.4f, %s left",
                    history.step,
                    100 * progress,
                    _mean(losses[-20:]),
                    left,
                )
                reported = now
            if now - saved > self._saving.seconds:
                self._save()
                saved = time.monotonic()
        self._model.load_state_dict(self._best, strict=False)
        self._model.eval()
        log.info("keeping the weights of step %d", history.best_step)
        return history


def _mean(losses: list[Tensor]) -> float:
    mean = torch.stack(losses).float().mean().item()
    if not math.isfinite(mean):
        raise ModelError("the loss is no longer finite; lower --learning-rate")
    return mean
