"""What fine-tuning, the lexicon network and distillation each hand to a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from torch import Tensor, nn

from zhtag.model.manifest import Head
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.data.stream import Packed
from zhtag_export.data.training_set import TrainingSet
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.training.optimizers import ADAMW, Method, Rate


@dataclass(frozen=True)
class Objective:
    start: Checkpoint  # The model before training, with all the heads that it will have.
    network: TaggingNetwork  # That model in torch, which training changes.
    data: Data  # With its dev sentences set aside.
    training_set: TrainingSet
    loss: Callable[[Packed], Tensor]
    rate: Rate
    default_epochs: float
    method: Method = ADAMW
    rehearsed: Sequence[str] = ()  # The base's heads that no file teaches, and that training may move.
    real_corpora: Sequence[Corpus] = ()  # For edge networks: all that may be learned from, nothing made up.
    teacher: Checkpoint | None = None
    holder: nn.Module | None = None  # Holds the network, if more than that is trained.
    repeats_batches: bool = False  # Whether every epoch has the first one's batches.

    @property
    def taught(self) -> dict[str, Head]:
        """The heads that the files or the teacher teach."""
        names = {*self.data.heads, *(self.teacher.heads if self.teacher else ())}
        return {name: head for name, head in self.start.heads.items() if name in names}
