"""`zhtag distill` on a lexicon network: it learns from a transformer, from the files and from itself."""

from dataclasses import replace

import torch
from torch import Tensor

from zhtag.errors import InputError
from zhtag_export.data.prepare import mix, set_aside
from zhtag_export.data.reading import Data
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import make_training_set
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.recipes.effects import check_weights
from zhtag_export.recipes.plan import LexiconSettings, Plan
from zhtag_export.training.distill.answers import Answers
from zhtag_export.training.distill.teacher import Teacher
from zhtag_export.training.gold import GoldLoss
from zhtag_export.training.lexicon.objective import lexicon_rate, network_to_train
from zhtag_export.training.objective import Objective
from zhtag_export.training.optimizers import MIXED
from zhtag_export.training.workplace import Workplace

_RATE = 1e-3


def _with_heads_of(student: Checkpoint, data: Data) -> Data:
    """A student keeps its labels, so the files may have no others."""
    for name, head in data.heads.items():
        if name not in student.heads:
            raise InputError(f"the student has no head {name}; it has {', '.join(student.heads)}")
        if unknown := [label for label in head.labels if label not in student.heads[name].labels]:
            raise InputError(f"the student's head {name} has no label {unknown[0]}, which the files have")
    return replace(data, heads={name: student.heads[name] for name in data.heads})


def lexicon_distillation(
    plan: Plan, data: Data, start: Checkpoint, teacher: Checkpoint, place: Workplace
) -> Objective:
    settings = plan.distill
    assert settings is not None
    shared = [name for name in start.heads if name in teacher.heads]
    if not shared:
        raise InputError(f"the teacher has none of the student's heads, which are {', '.join(start.heads)}")
    if unknown := [name for name in settings.own_shares if name not in shared]:
        raise InputError(f"own_shares.{unknown[0]} has no effect: the teacher teaches {', '.join(shared)}")
    if all(corpus.source.tasks for corpus in data.corpora):
        raise InputError("a lexicon network learns from its teacher on unlabelled text: give --text")
    check_weights(plan, start.heads)
    real = set_aside(_with_heads_of(start, data), plan, start.character_ids)
    data = mix(real, plan)
    batch_tokens = plan.batch_tokens or (16384 if place.on_gpu else 4096)
    training_set = make_training_set(plan, data, start, data.heads, batch_tokens, numbered=True)
    by_corpus = zip(data.corpora, training_set.samples, strict=True)
    text = [sample for corpus, samples in by_corpus if not corpus.source.tasks for sample in samples]

    network = network_to_train(plan, start, place)
    ask_teacher = Teacher(teacher, start, settings, place)

    def targets(batch: Packed) -> dict[str, Tensor]:
        """The student has word lists, which the teacher lacks, so their mean is better than either."""
        taught, _ = ask_teacher(batch)
        hidden = network.encode(batch.tokens)
        wanted = {name: network.heads[name](hidden) for name in start.heads}
        for name, logits in taught.items():
            wanted[name] = logits.float().lerp(wanted[name], settings.own_shares.get(name, 0))
        return wanted

    answers = Answers(start.heads, settings.temperature, place.device)
    answers.collect(text, targets)
    network.encoder.dropout = plan.dropout or 0.0
    network.feature_dropout = LexiconSettings().feature_dropout
    gold = GoldLoss(plan, training_set, network, place.device)

    def loss(batch: Packed) -> Tensor:
        hidden = network.encode(batch.tokens)
        losses = gold(hidden, replace(batch, labels=batch.labels[:-1]))
        for name, each in answers.losses(hidden, batch, network).items():
            losses.append(plan.weights.get(name, 1) * each)
        return torch.stack(losses).sum()

    rate = plan.learning_rate or _RATE
    return Objective(
        start=start,
        network=network,
        data=data,
        training_set=training_set,
        loss=loss,
        rate=lexicon_rate(rate, head_rate=rate),
        default_epochs=3,
        method=MIXED,
        rehearsed=[name for name in start.heads if name not in shared and name not in data.heads],
        real_corpora=real.corpora,
        teacher=teacher,
    )
