"""`zhtag distill`: a small student learns every head of a teacher, on labelled and unlabelled text."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from zhtag.errors import InputError
from zhtag.model.names import model_path
from zhtag_export.data.prepare import prepare
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import make_training_set
from zhtag_export.network.checkpoint import (
    Checkpoint,
    extra,
    joined_terms,
    load_checkpoint,
    transformer_only,
    with_dropout,
)
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.effects import check_weights, refuse_options
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.distill.lexicon_student import lexicon_distillation
from zhtag_export.training.distill.students import new_student
from zhtag_export.training.distill.teacher import Teacher, hidden_states
from zhtag_export.training.losses import divergence, masked_mean
from zhtag_export.training.objective import Objective
from zhtag_export.training.workplace import Workplace


def _continued(student: Checkpoint, teacher: Checkpoint) -> Checkpoint:
    if student.window > teacher.window:
        raise InputError(f"the student's window, {student.window}, exceeds the teacher's")
    if any(extra(student.config, name) != extra(teacher.config, name) for name in ("syllables", "crf_heads")):
        raise InputError("the student and the teacher differ in pinyin or CRF heads; distil a new student")
    for name, head in student.heads.items():
        if name not in teacher.heads and student.architecture == "lexicon":
            continue  # It rehearses that head.
        if name not in teacher.heads or sorted(head.labels) != sorted(teacher.heads[name].labels):
            raise InputError(f"the teacher has no head {name} with the student's labels")
    return replace(student, terms=joined_terms(student.terms, teacher.terms))


def distillation(plan: Plan, data: Data, place: Workplace) -> Objective:
    settings = plan.distill
    assert settings is not None and settings.teacher is not None
    torch.manual_seed(plan.seed)
    teacher = transformer_only(load_checkpoint(model_path(settings.teacher)), "a teacher")
    if settings.student is None:
        student = new_student(teacher, settings.layers, settings.width)
    else:
        student = _continued(load_checkpoint(model_path(settings.student)), teacher)
    if student.architecture == "lexicon":
        return lexicon_distillation(plan, data, student, teacher, place)
    return _transformer_distillation(plan, data, student, teacher, place)


def _transformer_distillation(
    plan: Plan, data: Data, start: Checkpoint, teacher: Checkpoint, place: Workplace
) -> Objective:
    settings = plan.distill
    assert settings is not None
    refuse_options(settings, ["own_shares"], "on a student that is a transformer")
    if unknown := [task for task in data.heads if task not in teacher.heads]:
        raise InputError(f"the teacher has no head {unknown[0]}; it has {', '.join(teacher.heads)}")
    start = with_dropout(start, plan.dropout or 0.0)
    start = replace(start, joined={})  # A student answers alone.
    check_weights(plan, start.heads)
    data = prepare(data, plan, start.character_ids)
    batch_tokens = plan.batch_tokens or (16384 if place.on_gpu else 1024)
    training_set = make_training_set(plan, data, start, {}, batch_tokens)

    student = Network.from_checkpoint(start).on(place.device)
    # From the student's middle and last hidden states to the teacher's.
    projections = nn.ModuleList(
        nn.Linear(start.config.hidden_size, teacher.config.hidden_size) for _ in range(2)
    )
    ask_teacher = Teacher(teacher, start, settings, place)

    def loss(batch: Packed) -> Tensor:
        text, states = batch.text, hidden_states(student, batch.tokens, batch)
        targets, teacher_states = ask_teacher(batch)
        losses = []
        for project, own, wanted in zip(projections, states, teacher_states, strict=False):
            squares = (project(own).float() - wanted.float()).square()
            losses.append(masked_mean(squares.mean(-1), text))
        for name, target in targets.items():
            logits = student.logits(name, states[-1], batch.owners)
            losses.append(plan.weights.get(name, 1) * divergence(logits, target, text, settings.temperature))
        return torch.stack(losses).sum()

    has_trained_layers = settings.student is not None or settings.width == teacher.config.hidden_size
    rate = plan.learning_rate or (1e-4 if has_trained_layers else 8e-4)
    return Objective(
        start=start,
        network=student,
        data=data,
        training_set=training_set,
        loss=loss,
        rate=lambda _: rate,
        default_epochs=3,
        teacher=teacher,
        holder=nn.ModuleDict({"student": student, "projections": projections}).to(place.device),
        repeats_batches=ask_teacher.is_cached,
    )
