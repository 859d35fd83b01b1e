"""What a finished run leaves: a model folder with its checkpoint and record, or an adapter."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import torch

from zhtag.errors import ModelError, ZhtagError
from zhtag.tagger import Tagger
from zhtag_export.convert.folder import write_folder
from zhtag_export.destination import CHECKPOINT, RECORD, staged
from zhtag_export.evaluation.calibration import temperatures, tempered
from zhtag_export.evaluation.dev import Dev, dev_scores
from zhtag_export.evaluation.drift import measure_drift, report_drift
from zhtag_export.network.checkpoint import save_checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.heads import without_heads
from zhtag_export.recipes.plan import Plan, RunOptions
from zhtag_export.training.adapter_folder import AdapterFolder
from zhtag_export.training.live import live_tagger, unfiltered_tagger
from zhtag_export.training.loop import History
from zhtag_export.training.objective import Objective
from zhtag_export.training.workplace import Workplace

log = logging.getLogger("zhtag")


def write_record(folder: Path, plan: RunOptions, history: History, **more: object) -> None:
    record = {"plan": plan.model_dump(mode="json"), **vars(history), **more}
    (folder / RECORD).write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")


def _temperatures(plan: Plan, objective: Objective, dev: Dev) -> dict[str, float]:
    if not plan.calibrate:
        return {}
    return temperatures(unfiltered_tagger(objective.network, objective.start), dev)


def _drift(objective: Objective, dev: Dev, place: Workplace) -> dict[str, dict[str, float]]:
    if not objective.rehearsed:
        return {}
    before = live_tagger(build_network(objective.start).to(place.device), objective.start)
    after = live_tagger(objective.network, objective.start)
    texts = (each.text for sentences in dev.values() for each in sentences)
    return measure_drift(before, after, objective.rehearsed, texts)


def write_model(plan: Plan, objective: Objective, history: History, dev: Dev, place: Workplace) -> None:
    trained = without_heads(replace(objective.start, tensors=objective.network.tensors()), plan.auxiliary)
    # Saved first, so that hours of training survive a failure of what follows.
    kept = place.folder / CHECKPOINT
    save_checkpoint(trained, kept)
    try:
        found = _temperatures(plan, objective, dev)
        trained = tempered(trained, found)
        drift = _drift(objective, dev, place)
        with staged(place.out) as path:
            write_folder(trained, path, place.out.resolve().name)
            served = dev_scores(Tagger.load(path, "cpu", threads=torch.get_num_threads()), dev)
            write_record(path, plan, history, served_dev=served, temperatures=found, other_heads=drift)
            save_checkpoint(trained, path / CHECKPOINT)
    except (ZhtagError, OSError) as error:
        raise ModelError(f"{error}; the trained weights are in {kept}, for zhtag export") from None
    for task, score in served.items():
        log.info("%s: F1 %.2f on %d dev sentences, as served", task, score, len(dev[task]))
    report_drift(drift)


def write_adapter(
    plan: Plan, objective: Objective, history: History, dev: Dev, place: Workplace, folder: AdapterFolder
) -> None:
    parameters = objective.network.named_parameters()
    tensors = {name: each.detach().cpu().numpy() for name, each in parameters if each.requires_grad}
    trained = tempered(replace(objective.start, tensors=tensors), _temperatures(plan, objective, dev))
    folder.finish(trained.tensors, history)
    report_drift(_drift(objective, dev, place))
