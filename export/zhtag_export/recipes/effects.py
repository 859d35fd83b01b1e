"""What a plan's options imply: the base that they need, and which of them would do nothing."""

import logging
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from zhtag.errors import InputError
from zhtag.model.manifest import Architecture, Head
from zhtag_export.recipes.plan import Plan, Pretraining

BERT = "google-bert/bert-base-chinese"

_OF_TRANSFORMERS = ("freeze", "head", "embeddings", "font", "base_layers", "adapter")

log = logging.getLogger("zhtag")


def refuse_options(options: BaseModel, names: Iterable[str], reason: str) -> None:
    """If any of them differs from its default."""
    for name in names:
        if getattr(options, name) != type(options).model_fields[name].default:
            raise InputError(f"{name} (--{name.replace('_', '-')}) has no effect {reason}")


def check_for_lexicon_network(plan: Plan) -> None:
    # It has no layer that is frozen by default, so --freeze 0 asks for what happens anyway.
    names = [name for name in _OF_TRANSFORMERS if name != "freeze" or plan.freeze]
    if plan.distill and (plan.lexicon or not plan.distill.student):  # A new student is a transformer.
        names.append("distill")
    refuse_options(plan, names, f"on the lexicon network; it needs a transformer, such as --base {BERT}")


def check_for_edges(architecture: Architecture, heads: Mapping[str, Head]) -> None:
    """For a plan with an `[edges]` table."""
    if architecture != "lexicon":
        raise InputError("[edges] needs a lexicon network, such as --base fast; this base is a transformer")
    if not any(head.kind == "words" for head in heads.values()):
        raise InputError("[edges] needs a head for words: add --task fine=FILE")


def with_default_base(plan: Plan) -> Plan:
    """BERT, for what needs a transformer. Other plans keep None, which stands for the default model."""
    needs_bert = plan.head != "softmax" or plan.embeddings or plan.adapter or plan.base_layers or plan.lexicon
    if plan.base or plan.distill or plan.steps == 0 or not needs_bert:
        return plan
    if not plan.lexicon:
        log.info("starting from %s, as this needs a transformer: the model will have only your heads", BERT)
    return plan.model_copy(update={"base": BERT})


def check_weights(plan: Plan, heads: Iterable[str]) -> None:
    heads = list(heads)
    if unknown := [name for name in plan.weights if name not in heads]:
        raise InputError(f"weights.{unknown[0]} has no effect: this run teaches only {', '.join(heads)}")


def check_effects(plan: Plan) -> None:
    """What can be told without the files and the base."""
    if "glyph" not in plan.embeddings:
        refuse_options(plan, ["font"], "without --embeddings glyph")
    tasks = dict.fromkeys(task for source in plan.sources for task in source.tasks)
    if unknown := [name for name in plan.auxiliary if name not in tasks]:
        raise InputError(f"auxiliary names {unknown[0]}, which is no file's task")
    if plan.steps == 0 and not plan.edges:
        raise InputError(
            "--steps 0 trains only the edge networks, so it needs a recipe with an [edges] table"
        )
    if plan.lexicon or plan.edges:
        check_for_lexicon_network(plan)
    if plan.adapter:
        refuse_options(plan, ("embeddings", "auxiliary"), "on an adapter")
    if plan.distill is None:
        return check_weights(plan, tasks)
    names = (*_OF_TRANSFORMERS, "base", "head_learning_rate")
    refuse_options(plan, names, "on a student; train a teacher with it first, and give --teacher")
    if plan.distill.student:
        refuse_options(plan.distill, ("layers", "width"), "on a --student that exists")
    if not plan.distill.swapped_share:
        refuse_options(plan.distill, ["words"], "without --swapped-share")


def check_pretraining_effects(plan: Pretraining) -> None:
    if plan.masking != "mac":
        refuse_options(plan, ["vectors"], "without --masking mac")
    if plan.masking == "char":
        refuse_options(plan, ["dictionary"], "with --masking char")
