"""Letting the serving code decode a network that is still in torch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from zhtag.model.folder import ModelFolder
from zhtag.tagger import Tagger
from zhtag.text.arrays import Floats, Ids
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.heads import without_least_scores
from zhtag_export.network.tagging import TaggingNetwork


class _TorchRunner:
    """A `zhtag.model.batches.Runner`."""

    shares_rows = False

    def __init__(self, network: TaggingNetwork) -> None:
        self._network = network
        self._device = next(network.parameters()).device
        self.batch_tokens = 32768 if self._device.type == "cuda" else 1024

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        with torch.inference_mode():
            logits = self._network(torch.tensor(input_ids, device=self._device).long())
        return [logits[head].cpu().numpy() for head in heads]


def live_tagger(network: TaggingNetwork, checkpoint: Checkpoint) -> Tagger:
    """The weights are the network's, and all else is the checkpoint's."""
    transitions = {
        f"transitions.{name}": each.detach().cpu().numpy() for name, each in network.transitions.items()
    }
    manifest = replace(checkpoint, tensors=transitions).manifest("training", {})
    folder = ModelFolder(Path(), manifest, checkpoint.character_ids, checkpoint.lexicon)
    return Tagger(folder, _TorchRunner(network))


def unfiltered_tagger(network: TaggingNetwork, checkpoint: Checkpoint) -> Tagger:
    """It reports every entity: a least score means nothing until the scores are calibrated."""
    return live_tagger(network, without_least_scores(checkpoint))
