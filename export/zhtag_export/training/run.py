"""The steps of `zhtag train` and `zhtag distill`: choose an objective, fit it, and write the result."""

import math
import shutil
from dataclasses import replace
from itertools import chain

from zhtag.errors import InputError
from zhtag_export.data.prefetch import Prefetched
from zhtag_export.data.prepare import set_aside
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.evaluation.dev import Dev, dev_scores, warn_of_small_dev
from zhtag_export.network.bases import first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint, joined_terms
from zhtag_export.recipes.effects import check_for_edges
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.adapter_folder import AdapterFolder
from zhtag_export.training.distill.objective import distillation
from zhtag_export.training.edge_plan import EdgeStage
from zhtag_export.training.finetune import fine_tuning
from zhtag_export.training.identity import content_digest, options_digest
from zhtag_export.training.lexicon.objective import lexicon_training
from zhtag_export.training.live import unfiltered_tagger
from zhtag_export.training.loop import STATE, History, Portable, Saving, Schedule, Trainer
from zhtag_export.training.objective import Objective
from zhtag_export.training.results import write_adapter, write_model, write_with_edges
from zhtag_export.training.workplace import Workplace


def train(plan: Plan, data: Data, place: Workplace) -> None:
    if plan.steps == 0:
        _train_only_edges(plan, data, place)
    else:
        _train_network(plan, data, place)
    shutil.rmtree(place.folder, ignore_errors=True)


def _train_network(plan: Plan, data: Data, place: Workplace) -> None:
    objective, base = _choose_objective(plan, data, place)
    objective = replace(objective, start=_checked_model(plan, objective.start))
    dev = _scored_dev(plan, objective.start, objective.data)
    if plan.adapter and base:
        folder = AdapterFolder(place.out, plan, base, objective)
        history = _fit(plan, objective, dev, place, folder)
        write_adapter(plan, objective, history, dev, place, folder)
    else:
        history = _fit(plan, objective, dev, place)
        write_model(plan, objective, history, dev, place)


def _train_only_edges(plan: Plan, data: Data, place: Workplace) -> None:
    assert plan.edges is not None
    start = str(plan.distill.student) if plan.distill else plan.base
    model = _checked_model(plan, load_base(start))
    real = set_aside(data, plan, model.character_ids)
    stage = EdgeStage(plan.edges, real.corpora, plan.seed)
    write_with_edges(plan, model, stage, _scored_dev(plan, model, real), place)


def _checked_model(plan: Plan, model: Checkpoint) -> Checkpoint:
    """The model that a run begins with, under the recipe's terms too."""
    if "pos" in model.heads and "fine" not in model.heads:
        raise InputError("pos labels the words of fine: add --task fine=FILE, which may be the same file")
    if plan.edges:
        check_for_edges(model.architecture, model.heads)
    return replace(model, terms=joined_terms(model.terms, plan.terms))


def _choose_objective(plan: Plan, data: Data, place: Workplace) -> tuple[Objective, Checkpoint | None]:
    """Also gives the transformer that is fine-tuned, if there is one."""
    if plan.distill:
        return distillation(plan, data, place), None
    base = load_base(plan.base)
    if plan.lexicon or base.architecture == "lexicon":
        return lexicon_training(plan, data, base, place), None
    base = first_layers(base, plan.base_layers)
    return fine_tuning(plan, data, base, place), base


def _scored_dev(plan: Plan, model: Checkpoint, data: Data) -> Dev:
    """The dev sentences of the heads that the run is for."""
    exported = [name for name in model.heads if name not in plan.auxiliary]
    dev = {task: sentences for task, sentences in data.dev.items() if task in exported}
    warn_of_small_dev(dev, {task: head for task, head in data.heads.items() if task in exported})
    return dev


def _identity(plan: Plan, objective: Objective) -> str:
    models = [each.digest() for each in (objective.start, objective.teacher) if each]
    dev_texts = (each.text for sentences in objective.data.dev.values() for each in sentences)
    return content_digest(chain([options_digest(plan), *models], dev_texts, *objective.training_set.samples))


def _steps(plan: Plan, objective: Objective) -> int:
    if plan.steps and not plan.epochs:  # --epochs overrides a recipe's steps.
        return plan.steps
    epochs = plan.epochs or objective.default_epochs
    return math.ceil(epochs * objective.training_set.stream.steps_per_epoch)


def _fit(
    plan: Plan, objective: Objective, dev: Dev, place: Workplace, portable: Portable | None = None
) -> History:
    """Leaves the objective's network with the weights that scored best on `dev`."""
    stream = objective.training_set.stream
    draw = stream.draw_repeated if objective.repeats_batches else stream.draw
    batches = Prefetched(stream, lambda step: Packed.of(*draw(step), place.device))
    trainer = Trainer(
        objective.holder or objective.network,
        objective.rate,
        batches,
        Schedule(_steps(plan, objective), plan.minutes, plan.evaluations, plan.seed),
        Saving(place.folder / STATE, _identity(plan, objective), place.save_seconds, portable),
        objective.method,
    )
    return trainer.fit(
        loss_at=lambda step: objective.loss(batches(step)),
        evaluate=lambda: dev_scores(unfiltered_tagger(objective.network, objective.start), dev),
    )
