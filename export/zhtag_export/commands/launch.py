"""Starting a run: its plan, its destination and its files are checked before torch is imported."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from zhtag.errors import InputError
from zhtag.model.folder import MANIFEST
from zhtag.model.names import model_path
from zhtag_export.commands.planning import plan_pretraining, plan_teacher, plan_training
from zhtag_export.data.reading import read_data
from zhtag_export.destination import ADAPTER, TAGGER, claimed
from zhtag_export.recipes.plan import Plan

if TYPE_CHECKING:
    from zhtag_export.training.workplace import Workplace

log = logging.getLogger("zhtag")


def launch(options: argparse.Namespace) -> Path:
    """Runs `train` or `distill`, and returns the folder that it wrote."""
    if options.out is None and not options.recipe:
        raise InputError("give --out DIR")
    out: Path = options.out or Path("runs", Path(options.recipe).stem)
    plan = plan_training(options)
    inputs = {"--base": model_path(plan.base), "--teacher": plan.distill and plan.distill.teacher}
    with claimed(out, ADAPTER if plan.adapter else MANIFEST, inputs):
        _train(_with_teacher(plan, out, options), out, options)
    return out


def launch_pretraining(options: argparse.Namespace) -> None:
    plan = plan_pretraining(options)
    with claimed(options.out, TAGGER, {"--base": model_path(plan.base)}):
        from zhtag_export.training.pretrain.objective import pretrain

        pretrain(plan, _workplace(options.out, options))


def _with_teacher(plan: Plan, out: Path, options: argparse.Namespace) -> Plan:
    """A recipe that distils trains its own teacher, if it is given none."""
    settings = plan.distill
    if settings is None or settings.teacher is not None:
        return plan
    if settings.teacher_recipe is None:
        raise InputError("give --teacher DIR")
    teacher = out.with_name(f"{out.name}-teacher")
    if not teacher.exists():
        teachers_plan = plan_teacher(settings.teacher_recipe, teacher, options)
        log.info("training the teacher first, into %s", teacher)
        with claimed(teacher):
            _train(teachers_plan, teacher, options)
    return plan.model_copy(update={"distill": settings.model_copy(update={"teacher": teacher})})


def _train(plan: Plan, out: Path, options: argparse.Namespace) -> None:
    data = read_data(plan)
    from zhtag_export.training.run import train

    train(plan, data, _workplace(out, options))


def _workplace(out: Path, options: argparse.Namespace) -> "Workplace":
    from zhtag_export.training.workplace import Workplace, choose_device, use_threads

    use_threads(options.threads)
    return Workplace(out, choose_device(options.device), options.save_seconds)
