"""A small real model of the default architecture: a lexicon network with its edge networks."""

import torch

from tiny import tiny_lexicon_checkpoint
from zhtag_export.convert.edges import write_edges
from zhtag_export.convert.folder import export
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.network.edges import EdgeNetwork


def write_with_edges(path, dilations=(1, 2)):
    """Returns the network for words, in torch."""
    export(tiny_lexicon_checkpoint(), path)
    model = load_checkpoint(path)
    torch.manual_seed(0)
    networks = {
        "words": EdgeNetwork(model, ["fine", "coarse"], dilations),
        "names": EdgeNetwork(model, ["ner"], [1]),
    }
    for network in networks.values():
        network.from_matches.weight.data *= 10  # Or a lost match would hide in the rounding.
        network.outputs.bias.data[:] = 0
    write_edges(
        path, {f"{name}.{key}": each for name in networks for key, each in networks[name].stored().items()}
    )
    return networks["words"].eval()
