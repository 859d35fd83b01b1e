"""From the command line's options to a plan, and from a plan to the objective that runs it."""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from zhtag.errors import InputError
from zhtag.model.folder import MANIFEST
from zhtag.model.names import model_path
from zhtag_export.data.reading import read_data
from zhtag_export.destination import ADAPTER, TAGGER, claimed
from zhtag_export.recipes.effects import check_effects, check_pretraining_effects
from zhtag_export.recipes.files import check_length, merged, recipe_fields
from zhtag_export.recipes.locating import located_plan
from zhtag_export.recipes.plan import Distillation, Plan, Pretraining, checked

# Flags about the data hold for a teacher that a recipe trains first. The schedule's are the student's.
_OF_DATA = ("format", "encoding", "dev_size")
_OF_SCHEDULE = ("steps", "epochs", "minutes", "batch_tokens", "learning_rate", "evaluations", "seed")

log = logging.getLogger("zhtag")


def _pairs(pairs: Iterable[str], option: str, example: str) -> list[tuple[str, Path]]:
    found = []
    for pair in pairs:
        name, _, file = pair.partition("=")
        if not name or not file:
            raise InputError(f"{option} takes {example}, not {pair!r}")
        found.append((name, Path(file).expanduser()))
    return found


def _sources(pairs: list[str], option: str) -> list[dict[str, Any]]:
    """A file that several tasks name is one source, so that a single pass teaches them all."""
    tasks: dict[Path, list[str]] = {}
    for task, file in _pairs(pairs, option, "TASK=FILE, such as ner=train.txt"):
        tasks.setdefault(file, []).append(task)
    return [{"file": file, "tasks": names} for file, names in tasks.items()]


def _given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) not in (None, [])}


def _data_flags(options: argparse.Namespace) -> dict[str, Any]:
    flags = _given(options, _OF_DATA) | {"add_sources": _sources(options.task, "--task")}
    flags["add_exclude"] = options.exclude
    return flags | ({"dev": _sources(options.dev, "--dev")} if options.dev else {})


def _recipe(name: str, options: argparse.Namespace) -> dict[str, Any]:
    return located_plan(name, options.cache, options.mirror, options.text).model_dump()


def _starting_fields(options: argparse.Namespace) -> dict[str, Any]:
    if not options.recipe:
        if not options.task and not (options.teacher and options.text):
            raise InputError("nothing to learn from: give --task TASK=FILE, or --recipe NAME")
        fields = merged({}, _data_flags(options))
        return merged(fields, {"add_sources": [{"file": file} for file in options.text]})
    sources = checked(Plan, recipe_fields(options.recipe)).sources
    if options.text and not any(source.optional for source in sources):
        raise InputError(f"--text has no effect: the recipe {options.recipe} reads no unlabelled text")
    return merged(_recipe(options.recipe, options), _data_flags(options))


def _plan(options: argparse.Namespace) -> Plan:
    flags = _given(options, Plan.model_fields.keys() - {"exclude", "dev"})
    check_length(flags, "--steps, --epochs")
    if "steps" in flags:
        flags["epochs"] = None
    fields = _starting_fields(options)
    if options.teacher or fields.get("distill"):
        flags["distill"] = _given(options, Distillation.model_fields)
    if lists := _pairs(
        getattr(options, "word_list", ()), "--word-list", "KIND=FILE, such as places=towns.txt"
    ):
        if not fields.get("lexicon"):
            raise InputError("--word-list has no effect without a recipe that builds a lexicon, such as fast")
        flags["lexicon"] = {"add_lists": [{"kind": kind, "file": file} for kind, file in lists]}
    plan = checked(Plan, merged(fields, flags))
    check_effects(plan)
    return plan


def _train_teacher(settings: Distillation, out: Path, options: argparse.Namespace) -> None:
    if settings.teacher_recipe is None:
        raise InputError("give --teacher DIR")
    settings.teacher = out.with_name(f"{out.name}-teacher")
    if settings.teacher.exists():
        return
    if ignored := [f"--{name.replace('_', '-')}" for name in _given(options, _OF_SCHEDULE)]:
        raise InputError(
            f"{ignored[0]} has no effect on the teacher that this recipe would train first: run "
            f"zhtag train --recipe {settings.teacher_recipe} --out {settings.teacher} before this"
        )
    log.info("training the teacher first, into %s", settings.teacher)
    plan = checked(Plan, merged(_recipe(settings.teacher_recipe, options), _data_flags(options)))
    check_effects(plan)
    with claimed(settings.teacher):
        _run(plan, settings.teacher, options)


def launch(options: argparse.Namespace) -> Path:
    if options.out is None and not options.recipe:
        raise InputError("give --out DIR")
    out: Path = options.out or Path("runs", Path(options.recipe).stem)
    plan = _plan(options)
    inputs = {
        "--base": plan.base and model_path(plan.base),
        "--teacher": plan.distill and plan.distill.teacher,
    }
    with claimed(out, ADAPTER if plan.adapter else MANIFEST, inputs):
        if plan.distill and plan.distill.teacher is None:
            _train_teacher(plan.distill, out, options)
        _run(plan, out, options)
    return out


def _run(plan: Plan, out: Path, options: argparse.Namespace) -> None:
    data = read_data(plan)
    # Imported late: a fault in a file should not wait for torch.
    from zhtag_export.training.loop import choose_device
    from zhtag_export.training.objectives import train

    train(plan, data, out, choose_device(options.device), options.save_seconds)


def launch_pretraining(options: argparse.Namespace) -> None:
    flags = _given(options, Pretraining.model_fields)
    check_length(flags, "--steps, --epochs")
    plan = checked(Pretraining, flags)
    check_pretraining_effects(plan)
    with claimed(options.out, TAGGER, {"--base": plan.base and model_path(plan.base)}):
        from zhtag_export.training.loop import choose_device
        from zhtag_export.training.pretrain import pretrain

        pretrain(plan, options.out, choose_device(options.device), options.save_seconds)
