"""What a finished run leaves: a model folder with its checkpoint and record, or an adapter."""

import json
import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

from zhtag.errors import ModelError, ZhtagError
from zhtag.tagger import Tagger
from zhtag_export.convert.edges import write_edges
from zhtag_export.convert.folder import write_files, write_folder
from zhtag_export.destination import CHECKPOINT, RECORD, staged
from zhtag_export.evaluation.calibration import temperatures, tempered
from zhtag_export.evaluation.dev import Dev, dev_scores
from zhtag_export.evaluation.drift import Drift, measure_drift, report_drift
from zhtag_export.network.checkpoint import Checkpoint, save_checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.heads import without_heads
from zhtag_export.recipes.plan import Plan, RunOptions
from zhtag_export.training.adapter_folder import AdapterFolder
from zhtag_export.training.edge_plan import EdgeStage, edge_stage, lasting_edges
from zhtag_export.training.live import live_tagger, unfiltered_tagger
from zhtag_export.training.loop import History
from zhtag_export.training.objective import Objective
from zhtag_export.training.workplace import Workplace

log = logging.getLogger("zhtag")


def write_record(folder: Path, plan: RunOptions, history: History | None, **more: object) -> None:
    record = {"plan": plan.model_dump(mode="json"), **(vars(history) if history else {}), **more}
    (folder / RECORD).write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")


def write_model(plan: Plan, objective: Objective, history: History, dev: Dev, place: Workplace) -> None:
    start, taught = objective.start, objective.taught
    trained = replace(start, tensors=objective.network.tensors(), edges=lasting_edges(plan, start, taught))
    trained = without_heads(trained, plan.auxiliary)
    stage = edge_stage(plan, start, taught, objective.real_corpora)
    # Saved first, so that hours of training survive a failure of what follows.
    kept = place.folder / CHECKPOINT
    save_checkpoint(trained, kept)
    try:
        found = _temperatures(plan, objective, dev)
        with staged(place.out) as path:
            served = _fill(path, tempered(trained, found), stage, place)
            scores, drift = dev_scores(served, dev), _drift(objective, dev, place, served)
            write_record(path, plan, history, served_dev=scores, temperatures=found, other_heads=drift)
    except (ZhtagError, OSError) as error:
        raise ModelError(f"{error}; the trained weights are in {kept}, for zhtag export") from None
    _report_scores(scores, dev)
    report_drift(drift)


def write_with_edges(plan: Plan, model: Checkpoint, stage: EdgeStage, dev: Dev, place: Workplace) -> None:
    """For a run that trains only the edge networks."""
    with staged(place.out) as path:
        scores = dev_scores(_fill(path, replace(model, edges={}), stage, place), dev)
        write_record(path, plan, None, served_dev=scores)
    _report_scores(scores, dev)


def write_adapter(
    plan: Plan, objective: Objective, history: History, dev: Dev, place: Workplace, folder: AdapterFolder
) -> None:
    parameters = objective.network.named_parameters()
    tensors = {name: each.detach().cpu().numpy() for name, each in parameters if each.requires_grad}
    trained = tempered(replace(objective.start, tensors=tensors), _temperatures(plan, objective, dev))
    folder.finish(trained.tensors, history)
    report_drift(_drift(objective, dev, place))


def _served(folder: Path) -> Tagger:
    return Tagger.load(folder, "cpu", threads=torch.get_num_threads())


def _fill(path: Path, model: Checkpoint, stage: EdgeStage | None, place: Workplace) -> Tagger:
    """Writes the model and its checkpoint into `path`, and opens it as the service would."""
    write_folder(model, path, place.out.resolve().name)
    if stage:
        model = replace(model, edges=model.edges | stage.train(path))
        write_edges(path, model.edges)
    save_checkpoint(model, path / CHECKPOINT)
    return _served(path)


def _temperatures(plan: Plan, objective: Objective, dev: Dev) -> dict[str, float]:
    if not plan.calibrate:
        return {}
    return temperatures(unfiltered_tagger(objective.network, objective.start), dev)


def _drift(objective: Objective, dev: Dev, place: Workplace, served: Tagger | None = None) -> Drift:
    start, heads = objective.start, objective.rehearsed
    if not heads:
        return {}
    texts = (each.text for sentences in dev.values() for each in sentences)
    if served and start.edges:  # Words then come from the edge network, which runs only from a folder.
        with tempfile.TemporaryDirectory(dir=place.folder) as scratch:
            write_files(start, Path(scratch), "base")
            return measure_drift(_served(Path(scratch)), served, heads, texts)
    before = live_tagger(build_network(start).to(place.device), start)
    return measure_drift(before, live_tagger(objective.network, start), heads, texts)


def _report_scores(scores: dict[str, float], dev: Dev) -> None:
    for task, score in scores.items():
        log.info("%s: F1 %.2f on %d dev sentences, as served", task, score, len(dev[task]))
