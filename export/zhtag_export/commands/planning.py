"""From the command line's options, and the recipe that they name, to one checked plan."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from zhtag.errors import InputError
from zhtag.model.names import default_cache
from zhtag_export.recipes.effects import BERT, check_effects, check_pretraining_effects, with_default_base
from zhtag_export.recipes.files import Fields, check_length, merged, recipe_fields
from zhtag_export.recipes.locating import located
from zhtag_export.recipes.plan import Distillation, Plan, Pretraining, checked

# Flags about the data hold for a teacher that a recipe trains first. The schedule's are the student's.
_OF_DATA = ("format", "encoding", "dev_size")
_OF_SCHEDULE = ("steps", "epochs", "minutes", "batch_tokens", "learning_rate", "evaluations", "seed")


def _given(options: argparse.Namespace, names: Iterable[str]) -> Fields:
    values = {name: getattr(options, name, None) for name in names}
    return {name: value for name, value in values.items() if value not in (None, [])}


def _own_file(name: str | Path, options: argparse.Namespace) -> Path:
    """A recipe's relative paths may name public files, and the command line's never do."""
    path = Path(name).expanduser()
    return path.absolute() if options.recipe else path


def _named_files(options: argparse.Namespace, flag: str, example: str) -> list[tuple[str, Path]]:
    """The values of a flag that takes NAME=FILE."""
    found = []
    for pair in getattr(options, flag.replace("-", "_"), ()):
        name, _, file = pair.partition("=")
        if not name or not file:
            raise InputError(f"--{flag} takes {example}, not {pair!r}")
        found.append((name, _own_file(file, options)))
    return found


def _sources(options: argparse.Namespace, flag: str) -> list[Fields]:
    """A file that several tasks name is one source, so that a single pass teaches them all."""
    tasks: dict[Path, list[str]] = {}
    for task, file in _named_files(options, flag, "TASK=FILE, such as ner=train.txt"):
        tasks.setdefault(file, []).append(task)
    return [{"file": file, "tasks": names} for file, names in tasks.items()]


def _data_flags(options: argparse.Namespace) -> Fields:
    flags = _given(options, _OF_DATA)
    flags["add_sources"] = _sources(options, "task")
    flags["add_exclude"] = [_own_file(file, options) for file in options.exclude]
    if options.dev:
        flags["dev"] = _sources(options, "dev")
    return flags


def _training_flags(options: argparse.Namespace, recipe: Fields) -> Fields:
    flags = _given(options, Plan.model_fields.keys() - {"exclude", "dev"})
    check_length(flags, "--steps, --epochs")
    if "steps" in flags:
        flags["epochs"] = None
    if options.teacher or "distill" in recipe:
        flags["distill"] = _given(options, Distillation.model_fields)
    if lists := _named_files(options, "word-list", "KIND=FILE, such as places=towns.txt"):
        if "lexicon" not in recipe:
            raise InputError("--word-list has no effect without a recipe that builds a lexicon, such as fast")
        flags["lexicon"] = {"add_lists": [{"kind": kind, "file": file} for kind, file in lists]}
    return flags


def plan_training(options: argparse.Namespace) -> Plan:
    """For `train` and `distill`. A recipe's public files are fetched, once the plan has passed its checks."""
    if not (options.recipe or options.task or (options.teacher and options.text)):
        raise InputError("nothing to learn from: give --task TASK=FILE, or --recipe NAME")
    recipe = recipe_fields(options.recipe) if options.recipe else {}
    fields = merged(recipe, _data_flags(options))
    if not options.recipe:
        fields = merged(fields, {"add_sources": [{"file": file} for file in options.text]})
    plan = checked(Plan, merged(fields, _training_flags(options, recipe)))
    check_effects(plan)
    plan = with_default_base(plan)
    if not options.recipe:
        return plan
    if options.text and not any(source.optional and not source.tasks for source in plan.sources):
        raise InputError(f"--text has no effect: the recipe {options.recipe} reads no unlabelled text")
    return located(plan, options.recipe, options.cache or default_cache(), options.mirror, options.text)


def plan_teacher(recipe: str, out: Path, options: argparse.Namespace) -> Plan:
    """For the teacher that a recipe trains before its student."""
    if ignored := [f"--{name.replace('_', '-')}" for name in _given(options, _OF_SCHEDULE)]:
        raise InputError(
            f"{ignored[0]} has no effect on the teacher that this recipe would train first: run "
            f"zhtag train --recipe {recipe} --out {out} before this"
        )
    plan = checked(Plan, merged(recipe_fields(recipe), _data_flags(options)))
    check_effects(plan)
    plan = with_default_base(plan)
    return located(plan, recipe, options.cache or default_cache(), options.mirror, options.text)


def plan_pretraining(options: argparse.Namespace) -> Pretraining:
    flags = _given(options, Pretraining.model_fields)
    check_length(flags, "--steps, --epochs")
    plan = checked(Pretraining, {"base": BERT} | flags)
    check_pretraining_effects(plan)
    return plan
