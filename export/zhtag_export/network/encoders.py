"""Each architecture's network."""

from collections.abc import Callable

from zhtag.model.manifest import Architecture
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.network.tagging import TaggingNetwork
from zhtag_export.network.transformer import Network

_NETWORKS: dict[Architecture, Callable[[Checkpoint], TaggingNetwork]] = {
    "transformer": Network.from_checkpoint,
    "lexicon": LexiconNetwork.from_checkpoint,
}


def build_network(checkpoint: Checkpoint) -> TaggingNetwork:
    return _NETWORKS[checkpoint.architecture](checkpoint)
