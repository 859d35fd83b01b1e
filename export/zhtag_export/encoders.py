"""Each architecture's network."""

from collections.abc import Callable

from zhtag.model.manifest import Architecture
from zhtag_export.checkpoint import Checkpoint
from zhtag_export.lexicon_network import LexiconNetwork
from zhtag_export.network import Network
from zhtag_export.tagging import TaggingNetwork

_NETWORKS: dict[Architecture, Callable[[Checkpoint], TaggingNetwork]] = {
    "transformer": Network.from_checkpoint,
    "lexicon": LexiconNetwork.from_checkpoint,
}


def build_network(checkpoint: Checkpoint) -> TaggingNetwork:
    return _NETWORKS[checkpoint.architecture](checkpoint)
