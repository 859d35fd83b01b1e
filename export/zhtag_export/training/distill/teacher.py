"""What a teacher says of a student's batch: live on a GPU, and through the label cache on a CPU."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from zhtag.model.folder import MANIFEST
from zhtag.model.names import model_path
from zhtag.text.document import BLANK, UNK
from zhtag.text.pinyin import SYLLABLE
from zhtag_export.data.stream import Packed
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Distillation
from zhtag_export.training.distill.label_cache import LabelCache
from zhtag_export.training.workplace import Workplace


def hidden_states(network: Network, tokens: Tensor, batch: Packed) -> list[Tensor]:
    """The middle and the last layer's."""
    half, mask = len(network.bert.encoder.layer) // 2, batch.mask
    middle = network.through(network.embed(tokens, batch.positions), mask, last=half)
    return [middle, network.through(middle, mask, half)]


def _translation(student: Checkpoint, teacher: Checkpoint) -> Tensor:
    """The teacher's token for each of the student's: that of the first character that has it."""
    tokens = np.full(student.config.vocab_size, UNK)
    present, first = np.unique(student.character_ids, return_index=True)
    tokens[present] = teacher.character_ids[first]
    tokens[: BLANK + 1] = range(BLANK + 1)
    return torch.tensor(tokens)


def _label_cache(settings: Distillation, teacher: Path, place: Workplace) -> Path | None:
    """On a CPU, a teacher's int8 graph is much quicker than torch. A checkpoint has no graph."""
    if settings.label_cache is None and not place.on_gpu and (teacher / MANIFEST).exists():
        return place.folder / "labels"
    return settings.label_cache


class Teacher:
    """It answers for those of the student's heads that it has too."""

    def __init__(
        self, own: Checkpoint, student: Checkpoint, settings: Distillation, place: Workplace
    ) -> None:
        folder, device = model_path(settings.teacher), place.device
        self._translation = _translation(student, own).to(device)
        self._orders = {
            name: torch.tensor([own.heads[name].labels.index(label) for label in head.labels], device=device)
            for name, head in student.heads.items()
            if name in own.heads
        }
        cache = _label_cache(settings, folder, place)
        self.is_cached = cache is not None  # The cache holds the labels of the first epoch's batches.
        self._source = (
            LabelCache(folder, cache, list(self._orders))
            if cache
            else Network.from_checkpoint(own).on(device).requires_grad_(False)
        )

    def __call__(self, batch: Packed) -> tuple[dict[str, Tensor], list[Tensor]]:
        """Each head's logits, in the order of the student's labels; and, if live, `hidden_states`."""
        characters = batch.tokens % SYLLABLE
        tokens = batch.tokens - characters + self._translation[characters]
        if isinstance(self._source, Network):
            states = hidden_states(self._source, tokens, batch)
            logits = [self._source.logits(name, states[-1], batch.owners) for name in self._orders]
        else:
            planes = (each.cpu().numpy() for each in (tokens, batch.positions, batch.owners))
            joined = torch.tensor(self._source.logits(*planes), device=tokens.device)
            states, logits = [], list(joined.split(list(map(len, self._orders.values())), -1))
        pairs = zip(self._orders.items(), logits, strict=True)
        return {name: each[..., order] for (name, order), each in pairs}, states
