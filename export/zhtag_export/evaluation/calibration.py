"""Making entity scores mean what they say, by a temperature for each head."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from zhtag.tagger import Tagger
from zhtag.tasks.entities.task import Ner
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.scoring import comparison, outcomes
from zhtag_export.network.checkpoint import Checkpoint

_TEMPERATURES = np.geomspace(0.5, 4, 43).tolist()
_FEWEST_ENTITIES = 100  # With fewer, a temperature would fit chance.
_ROUNDING = 5e-5  # Scores have four decimals.

log = logging.getLogger("zhtag")


def best_temperature(tagger: Tagger, task: str, sentences: Sequence[Sentence]) -> float:
    """The one whose scores best predict which of the entities found are right, by log loss."""
    ner = Ner(schema=task)
    job = tagger.infer([each.text for each in sentences], ner)
    logits, losses = job.logits[task], dict[float, float]()
    for temperature in _TEMPERATURES:
        job.logits[task] = logits / temperature
        results = zip(sentences, ner.answer(tagger.model, job), strict=True)
        pairs = outcomes([comparison(sentence, "entities", result) for sentence, result in results])
        if len(pairs) < _FEWEST_ENTITIES:
            log.warning("%s: not calibrated, since it finds only %d dev entities", task, len(pairs))
            return 1
        chances = np.array([score if right else 1 - score for score, right in pairs])
        losses[temperature] = -np.log(chances + _ROUNDING).mean()
    return round(min(losses, key=losses.__getitem__), 2)


def temperatures(tagger: Tagger, dev: Mapping[str, Sequence[Sentence]]) -> dict[str, float]:
    """Not for a CRF, whose logits have been learned against its transitions."""
    return {
        task: best_temperature(tagger, task, dev[task])
        for task, head in tagger.manifest.heads.items()
        if task in dev and head.kind == "entities" and head.transitions is None
    }


def tempered(checkpoint: Checkpoint, temperatures: Mapping[str, float]) -> Checkpoint:
    """Dividing a head's weights changes its scores, but not what it finds, nor the folder's format."""
    divided = {
        name: checkpoint.tensors[name] / temperature
        for task, temperature in temperatures.items()
        for name in (f"heads.{task}.weight", f"heads.{task}.bias")
    }
    return replace(checkpoint, tensors=checkpoint.tensors | divided)
