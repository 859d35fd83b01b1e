"""From the command line's options to a finished run."""

import argparse
import logging
from pathlib import Path
from typing import Any

from zhtag.errors import InputError
from zhtag.model.folder import bundled_path
from zhtag_export.corpora.fetch import catalogue, fetch
from zhtag_export.data.reading import read_data
from zhtag_export.data.word_lists import JIEBA, installed_file
from zhtag_export.destination import check_destination
from zhtag_export.recipes.plan import (
    BUNDLED,
    Distillation,
    Plan,
    Pretraining,
    Source,
    checked,
    recipe_fields,
    recipe_path,
)

log = logging.getLogger("zhtag")


def _sources(pairs: list[str], option: str) -> list[dict[str, Any]]:
    """A file that several tasks name is one source, so that a single pass teaches them all."""
    tasks: dict[str, list[str]] = {}
    for pair in pairs:
        task, _, file = pair.partition("=")
        if not task or not file:
            raise InputError(f"{option} takes TASK=FILE, such as ner=train.txt, not {pair!r}")
        tasks.setdefault(file, []).append(task)
    return [{"file": Path(file).expanduser(), "tasks": names} for file, names in tasks.items()]


def _given(options: argparse.Namespace, names: Any) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) not in (None, [])}


def _cached(file: Path, options: argparse.Namespace) -> Path:
    """A recipe's file is a public corpus, else something in the cache, else a path."""
    if file.parts[0] == JIEBA:
        return installed_file(file)
    files = catalogue(options.mirror)
    if public := files.get(file.as_posix()) or files.get(file.parent.as_posix()):
        fetch(public, options.cache)
        log.info("%s: labelled by %s. %s.", public.name, public.credit, public.terms)
    path: Path = options.cache / file
    return path if public or path.exists() else file


def _from_recipe(name: str, options: argparse.Namespace) -> dict[str, Any]:
    plan = checked(Plan, recipe_fields(name))
    plan.exclude = [_cached(file, options) for file in plan.exclude]
    sources: list[Source] = []
    for source in plan.sources:
        source.file = _cached(source.file, options)
        if source.optional and options.text:
            share = source.share and source.share / len(options.text)
            sources += [Source(file=file, share=share) for file in options.text]
        elif source.optional and not source.file.exists():
            log.warning("going on without %s; --text gives other unlabelled text", source.file)
        else:
            sources.append(source)
    for source in plan.dev:
        source.file = _cached(source.file, options)
    for word_list in plan.lexicon.lists if plan.lexicon else ():
        word_list.file = _cached(word_list.file, options)
    if plan.names and (beside := recipe_path(name).parent / plan.names).exists():
        plan.names = beside
    if plan.distill and plan.distill.student == BUNDLED:
        plan.distill.student = bundled_path()
    plan.sources = sources
    return plan.model_dump()


def _plan(options: argparse.Namespace) -> Plan:
    sources = _sources(options.task, "--task")
    if options.recipe:
        if sources:
            raise InputError("a recipe names its own files: give --recipe or --task, not both")
        fields = _from_recipe(options.recipe, options)
    else:
        fields = {"sources": sources + [{"file": file} for file in options.text]}
        if not sources and not (options.teacher and options.text):
            raise InputError("nothing to learn from: give --task TASK=FILE, or --recipe NAME")
    fields |= _given(options, Plan.model_fields)
    if options.dev:
        fields["dev"] = _sources(options.dev, "--dev")
    if options.teacher or fields.get("distill"):
        fields["distill"] = (fields.get("distill") or {}) | _given(options, Distillation.model_fields)
    return checked(Plan, fields)


def launch(options: argparse.Namespace) -> Path:
    if options.out is None and not options.recipe:
        raise InputError("give --out DIR")
    out: Path = options.out or Path("runs", Path(options.recipe).stem)
    check_destination(out)
    plan = _plan(options)
    if plan.distill and plan.distill.teacher is None:
        if plan.distill.teacher_recipe is None:
            raise InputError("give --teacher DIR")
        plan.distill.teacher = out.with_name(f"{out.name}-teacher")
        if not plan.distill.teacher.exists():
            log.info("training the teacher first, into %s", plan.distill.teacher)
            _run(
                checked(Plan, _from_recipe(plan.distill.teacher_recipe, options)),
                plan.distill.teacher,
                options,
            )
    _run(plan, out, options)
    return out


def _run(plan: Plan, out: Path, options: argparse.Namespace) -> None:
    data = read_data(plan)
    # Imported late: a fault in a file should not wait for torch.
    from zhtag_export.training.distill.objective import distill
    from zhtag_export.training.finetune import finetune
    from zhtag_export.training.lexicon.objective import train_lexicon_network
    from zhtag_export.training.loop import choose_device

    (distill if plan.distill else train_lexicon_network if plan.lexicon else finetune)(
        plan, data, out, choose_device(options.device), options.save_seconds
    )


def launch_pretraining(options: argparse.Namespace) -> None:
    plan = checked(Pretraining, _given(options, Pretraining.model_fields))
    from zhtag_export.training.loop import choose_device
    from zhtag_export.training.pretrain.objective import pretrain

    pretrain(plan, options.out, choose_device(options.device), options.save_seconds)
