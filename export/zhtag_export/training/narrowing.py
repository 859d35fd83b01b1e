"""Making a trained encoder faster, by keeping the feed-forward units that explain most of each layer."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from zhtag_export.data.stream import Packed, Stream
from zhtag_export.network.transformer import Network

_SAMPLE_TOKENS = 40_000
_RIDGE = 1e-3  # Of the mean variance: a unit that the sample hardly woke must not get a huge weight.


def choose_units(covariance: Tensor, weight: Tensor, count: int) -> list[int]:
    """Greedy least squares: each unit in turn explains most of the output that those before it left."""
    left = covariance.diagonal().clone()
    shared = covariance @ weight.T
    factors = covariance.new_zeros(count, len(left))  # A pivoted Cholesky factor.
    chosen: list[int] = []
    for step in range(count):
        gains = shared.square().sum(1) / left
        gains[chosen] = -1
        unit = int(gains.argmax())
        size = left[unit].sqrt()
        factors[step] = (covariance[unit] - factors[:step, unit] @ factors[:step]) / size
        shared.addr_(factors[step], shared[unit] / size, alpha=-1)
        left = (left - factors[step].square()).clamp(min=1e-12)
        chosen.append(unit)
    return sorted(chosen)


def _replace(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.float().contiguous()), nn.Parameter(bias.float())
    linear.out_features, linear.in_features = weight.shape


def _narrow_layer(layer: Any, inputs: Tensor, units: int) -> None:
    into, out = layer.intermediate.dense, layer.output.dense
    active = layer.intermediate(inputs)
    mean = active.mean(0).double()
    active -= mean.float()
    covariance = (active.T @ active).double() / len(active)
    covariance.diagonal().add_(_RIDGE * covariance.diagonal().mean())
    weight = out.weight.double()
    kept = choose_units(covariance, weight, units)
    # The kept units take over what they can predict of the others.
    refitted = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ weight.T).T
    _replace(out, refitted, out.bias + weight @ mean - refitted @ mean[kept])
    _replace(into, into.weight[kept], into.bias[kept])


@torch.no_grad()
def narrow(network: Network, batches: Sequence[Packed], units: int) -> None:
    """Layer by layer, so that each is fitted to what the narrowed ones before it really give."""
    states = [network.embed(batch.tokens, batch.positions) for batch in batches]
    layer: Any
    for layer in network.bert.encoder.layer:
        states = [layer.attention(each, batch.mask)[0] for each, batch in zip(states, batches, strict=True)]
        real = [each[batch.owners > 0] for each, batch in zip(states, batches, strict=True)]
        _narrow_layer(layer, torch.cat(real), units)
        states = [layer.feed_forward_chunk(each) for each in states]
    network.bert.config.intermediate_size = units


def narrow_to_plan(network: Network, stream: Stream, units: int | None) -> None:
    """On the run's first batches, unless the network is that narrow already."""
    if units and units < network.bert.config.intermediate_size:
        narrow(network, stream.preview(_SAMPLE_TOKENS, network.bert.device), units)
