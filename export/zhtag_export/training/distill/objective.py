"""`zhtag distill`: a small student learns every head of a teacher, on labelled and unlabelled text."""

import logging
import math
from pathlib import Path

import torch
from torch import Tensor, nn

from zhtag.errors import InputError
from zhtag.model.folder import MANIFEST
from zhtag_export.data.partial import drop_unmarked
from zhtag_export.data.prepare import prepare
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed, Stream
from zhtag_export.destination import work_folder
from zhtag_export.network.checkpoint import Checkpoint, extra, load_checkpoint, set_dropout, transformer_only
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.effects import check_weights
from zhtag_export.recipes.plan import Distillation, Plan
from zhtag_export.training.distill.students import new_student
from zhtag_export.training.distill.teacher import Blend, Teacher, hidden_states
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.losses import divergence, masked_mean
from zhtag_export.training.narrowing import narrow_to_plan
from zhtag_export.training.run import Run

_REPORT_BATCHES = 100

log = logging.getLogger("zhtag")


def _student(teacher: Checkpoint, settings: Distillation) -> Checkpoint:
    if settings.student is None:
        return new_student(teacher, settings.layers, settings.width)
    student = transformer_only(load_checkpoint(settings.student), "a student")
    if student.window > teacher.window:
        raise InputError(f"the student's window, {student.window}, exceeds the teacher's")
    if any(extra(student.config, name) != extra(teacher.config, name) for name in ("syllables", "crf_heads")):
        raise InputError("the student and the teacher differ in pinyin or CRF heads; distil a new student")
    for name, head in student.heads.items():
        if name not in teacher.heads or sorted(head.labels) != sorted(teacher.heads[name].labels):
            raise InputError(f"the teacher has no head {name} with the student's labels")
    if unknown := [name for name in settings.retain if name not in student.heads]:
        raise InputError(f"retain: the student has no head {unknown[0]}")
    return student


def _check_gold(data: Data, student: Checkpoint, settings: Distillation) -> None:
    if settings.gold_tokens and not data.heads:
        raise InputError("gold_tokens: no file has labels")
    for task, head in data.heads.items():
        if task not in student.heads:
            raise InputError(f"gold: the student has no head {task}")
        if unknown := [label for label in head.labels if label not in student.heads[task].labels]:
            raise InputError(f"gold: the student's {task} has no label {unknown[0]}")


def _label_first(teacher: Teacher | Blend, stream: Stream, batches: int, device: torch.device) -> None:
    """Before the clock starts: a first epoch slower than the others would bend a schedule by time."""
    for step in range(batches):
        if step % _REPORT_BATCHES == 0:
            log.info("labelling batch %d of %d", step + 1, batches)
        teacher(Packed.of(*stream.repeat(step, batches), device))


def distill(plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float) -> None:
    settings = plan.distill
    assert settings is not None and settings.teacher is not None
    torch.manual_seed(plan.seed)
    teacher = transformer_only(load_checkpoint(settings.teacher), "a teacher")
    if unknown := [task for task in data.heads if task not in teacher.heads]:
        raise InputError(f"the teacher has no head {unknown[0]}; it has {', '.join(teacher.heads)}")
    start = _student(teacher, settings)
    check_weights(plan, start.heads)
    set_dropout(start.config, plan.dropout or 0.0)
    if settings.gold:
        _check_gold(data, start, settings)
        if extra(start.config, "crf_heads"):
            drop_unmarked(data)
    prepare(data, plan, start.character_ids, "all")
    run = Run(
        plan, data, start, out, plan.batch_tokens or (16384 if device.type == "cuda" else 1024), teacher
    )

    student = Network.from_checkpoint(start).on(device)
    narrow_to_plan(student, run.stream, plan.feed_forward)
    projections = nn.ModuleList(
        nn.Linear(start.config.hidden_size, teacher.config.hidden_size) for _ in range(2)
    )
    model = nn.ModuleDict({"student": student, "projections": projections}).to(device)
    cache = settings.label_cache
    if cache is None and device.type == "cpu" and (settings.teacher / MANIFEST).exists():
        cache = work_folder(out) / "labels"
    main = Teacher(teacher, settings.teacher, start, cache, device)
    targets_for: Teacher | Blend = main
    if settings.student and settings.retain:
        served = (settings.student / MANIFEST).exists()
        first = Teacher(start, settings.student, start, cache if served else None, device)
        targets_for = Blend(main, first, settings.retain)
    gold = GoldLoss(run, student, device)
    if settings.label_tokens and not cache:
        log.warning("label_tokens has no effect, since this teacher answers live")
    elif settings.label_tokens:
        run.stream.steps_per_epoch = math.ceil(settings.label_tokens / run.stream.batch_tokens)
        _label_first(targets_for, run.stream, run.stream.steps_per_epoch, device)

    def build(step: int) -> tuple[Packed, Packed | None]:
        # With a cache, every epoch repeats the first one's batches, whose labels are on disk.
        drawn = run.stream.repeat(step, run.stream.steps_per_epoch) if cache else run.stream.draw(step)
        labelled = Packed.of(*run.gold_stream.draw(step), device) if run.gold_stream else None
        return Packed.of(*drawn, device), labelled

    batches_at = run.prefetch(build)

    def loss_at(step: int) -> Tensor:
        batch, labelled = batches_at(step)
        text, states = batch.text, hidden_states(student, batch.tokens, batch)
        targets, wanted = targets_for(batch)
        last = states[-1]
        if labelled:
            last = student.through(student.embed(labelled.tokens, labelled.positions), labelled.mask)
        losses = [settings.gold * loss for loss in gold(last, labelled or batch)]
        for project, own, other in zip(projections, states, wanted, strict=False):
            losses.append(masked_mean((project(own).float() - other.float()).square().mean(-1), text))
        for name, target in targets.items():
            logits = student.logits(name, states[-1], batch.owners)
            losses.append(plan.weights.get(name, 1) * divergence(logits, target, text, settings.temperature))
        return torch.stack(losses).sum()

    inherited = settings.student is not None or settings.width == teacher.config.hidden_size
    rate = plan.learning_rate or (1e-4 if inherited else 8e-4)
    run.fit(student, model, lambda _: rate, loss_at, run.steps(default_epochs=3), save_seconds)
