"""A transformer and a lexicon network that answer as one. They make different mistakes."""

from collections.abc import Mapping, Sequence

import numpy as np

from zhtag.model.batches import Runner
from zhtag.model.manifest import Mix
from zhtag.text.arrays import Floats, Ids


class Joined:
    """The two read the same tokens, and order their labels alike: the export sees to that."""

    shares_rows = False

    def __init__(self, transformer: Runner, lexicon_network: Runner, mixes: Mapping[str, Mix]) -> None:
        self._transformer, self._lexicon_network, self._mixes = transformer, lexicon_network, mixes
        self.batch_tokens = transformer.batch_tokens

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        logits = dict(zip(heads, self._transformer.run(input_ids, heads), strict=True))
        if mixed := [head for head in heads if head in self._mixes]:
            for head, other in zip(mixed, self._lexicon_network.run(input_ids, mixed), strict=True):
                mix = self._mixes[head]
                mean = (1 - mix.lexicon_share) * logits[head] + mix.lexicon_share * other
                logits[head] = np.divide(mean, mix.temperature, dtype=np.float32)
        return [logits[head] for head in heads]
