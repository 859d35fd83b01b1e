"""`zhtag distill`: a small student learns every head of a teacher, on labelled and unlabelled text."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from zhtag.errors import InputError
from zhtag.model.folder import MANIFEST
from zhtag.text.dictionary_files import read_entries
from zhtag.text.document import BLANK, UNK
from zhtag.text.pinyin import SYLLABLE
from zhtag_export.checkpoint import Checkpoint, extra, load_checkpoint, set_dropout
from zhtag_export.network import Network
from zhtag_export.training.data import Corpus, Data, remove_test_sentences, split_dev
from zhtag_export.training.label_cache import LabelCache
from zhtag_export.training.losses import divergence, masked_mean
from zhtag_export.training.mentions import add_swapped_names
from zhtag_export.training.plan import Distillation, Plan, Source
from zhtag_export.training.run import Run, work_folder
from zhtag_export.training.stream import Packed
from zhtag_export.training.students import new_student
from zhtag_export.training.swaps import swapped


def _student(teacher: Checkpoint, settings: Distillation) -> Checkpoint:
    if settings.student is None:
        return new_student(teacher, settings.layers, settings.width)
    student = load_checkpoint(settings.student)
    if student.window > teacher.window:
        raise InputError(f"the student's window, {student.window}, exceeds the teacher's")
    if any(extra(student.config, name) != extra(teacher.config, name) for name in ("syllables", "crf_heads")):
        raise InputError("the student and the teacher differ in pinyin or CRF heads; distil a new student")
    for name, head in student.heads.items():
        if name not in teacher.heads or sorted(head.labels) != sorted(teacher.heads[name].labels):
            raise InputError(f"the teacher has no head {name} with the student's labels")
    return student


def _translation(student: Checkpoint, teacher: Checkpoint) -> Tensor:
    """The teacher's token for each of the student's: that of the first character that has it."""
    tokens = np.full(student.config.vocab_size, UNK)
    present, first = np.unique(student.character_ids, return_index=True)
    tokens[present] = teacher.character_ids[first]
    tokens[: BLANK + 1] = range(BLANK + 1)
    return torch.tensor(tokens)


def _states(network: Network, tokens: Tensor, batch: Packed) -> list[Tensor]:
    """The middle and the last layer's."""
    half, mask = len(network.bert.encoder.layer) // 2, batch.mask
    middle = network.through(network.embed(tokens, batch.positions), mask, last=half)
    return [middle, network.through(middle, mask, half)]


def _add_swapped(data: Data, plan: Plan, settings: Distillation) -> None:
    entries = read_entries(settings.words, plan.encoding) if settings.words else ()
    sentences = swapped([each for corpus in data.corpora for each in corpus.sentences], entries, plan.seed)
    if sentences:
        data.corpora.append(
            Corpus(Source(file=Path("swapped words"), share=settings.swapped_share), sentences)
        )


def distill(plan: Plan, data: Data, out: Path, device: torch.device, save_seconds: float) -> None:
    settings = plan.distill
    assert settings is not None and settings.teacher is not None
    torch.manual_seed(plan.seed)
    teacher = load_checkpoint(settings.teacher)
    if unknown := [task for task in data.heads if task not in teacher.heads]:
        raise InputError(f"the teacher has no head {unknown[0]}; it has {', '.join(teacher.heads)}")
    start = _student(teacher, settings)
    set_dropout(start.config, plan.dropout or 0.0)
    remove_test_sentences(data, plan, start.character_ids)
    split_dev(data, plan)
    add_swapped_names(data, plan)
    if settings.swapped_share:
        _add_swapped(data, plan, settings)
    run = Run(plan, data, start, out, plan.batch_tokens or (16384 if device.type == "cuda" else 1024))

    student = Network.from_checkpoint(start)
    projections = nn.ModuleList(
        nn.Linear(start.config.hidden_size, teacher.config.hidden_size) for _ in range(2)
    )
    model = nn.ModuleDict({"student": student, "projections": projections}).to(device)
    translation = _translation(start, teacher).to(device)
    orders = {
        name: torch.tensor([teacher.heads[name].labels.index(label) for label in head.labels], device=device)
        for name, head in start.heads.items()
    }
    cache = live = None
    if settings.label_cache or (device.type == "cpu" and (settings.teacher / MANIFEST).exists()):
        cache = LabelCache(
            settings.teacher, settings.label_cache or work_folder(out) / "labels", list(start.heads)
        )
    else:
        live = Network.from_checkpoint(teacher).to(device).requires_grad_(False)

    def loss_at(step: int) -> Tensor:
        if cache:  # Every epoch repeats the first one's batches, whose labels are on disk.
            step %= run.stream.steps_per_epoch
            if step == 0:
                run.stream.cursors = [0] * len(run.stream.cursors)
        batch = Packed.of(*run.stream.draw(step), device)
        text, characters = batch.text, batch.tokens % SYLLABLE
        translated = batch.tokens - characters + translation[characters]
        states = _states(student, batch.tokens, batch)
        losses = []
        if live:
            wanted = _states(live, translated, batch)
            targets = [live.logits(name, wanted[-1], batch.owners) for name in start.heads]
            for project, own, other in zip(projections, states, wanted, strict=True):
                losses.append(masked_mean((project(own).float() - other.float()).square().mean(-1), text))
        elif cache:
            planes = (each.cpu().numpy() for each in (translated, batch.positions, batch.owners))
            targets = list(
                torch.tensor(cache.logits(*planes), device=device).split(list(map(len, orders.values())), -1)
            )
        for (name, order), target in zip(orders.items(), targets, strict=True):
            loss = divergence(
                student.logits(name, states[-1], batch.owners), target[..., order], text, settings.temperature
            )
            losses.append(plan.weights.get(name, 1) * loss)
        return torch.stack(losses).sum()

    inherited = settings.student is not None or settings.width == teacher.config.hidden_size
    rate = plan.learning_rate or (1e-4 if inherited else 8e-4)
    run.fit(student, model, lambda _: rate, loss_at, run.steps(default_epochs=3), save_seconds)
