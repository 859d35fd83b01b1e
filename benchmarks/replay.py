"""The real service on one core, with a model that replays each row's logits after computing them once."""

import argparse
import gc
import os
from collections.abc import Sequence

import numpy as np

from zhtag import Tagger
from zhtag.model.folder import open_folder
from zhtag.model.session import Session
from zhtag.service.engine.core import Service
from zhtag.service.server import COLLECT_EVERY, run_service
from zhtag.service.settings import Settings
from zhtag.text.arrays import Floats, Ids

_MOST_BATCHES = 1000


class ReplayingSession(Session):
    recorded: dict[bytes, dict[str, Floats]]
    batches: dict[tuple[bytes, ...], list[Floats]]
    heads: list[str]

    def run(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        """A batch that comes again costs nothing. Putting one together from its rows costs a little."""
        key = input_ids.tobytes(), " ".join(heads).encode()
        outputs = self.batches.get(key) or self._from_rows(input_ids, heads)
        if len(self.batches) < _MOST_BATCHES:
            self.batches[key] = outputs
        return outputs

    def _from_rows(self, input_ids: Ids, heads: Sequence[str]) -> list[Floats]:
        keys = [row.tobytes().rstrip(b"\0") for row in input_ids]
        for key, row in zip(keys, input_ids, strict=True):
            if key not in self.recorded:
                logits = super().run(row[row > 0][None], self.heads)
                self.recorded[key] = {head: each[0] for head, each in zip(self.heads, logits, strict=True)}
        outputs = []
        for head in heads:
            output = np.empty((*input_ids.shape, self.recorded[keys[0]][head].shape[1]), np.float32)
            for index, key in enumerate(keys):
                recorded = self.recorded[key][head]
                output[index, : len(recorded)] = recorded
            outputs.append(output)
        return outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int)
    parser.add_argument("--model")
    options = parser.parse_args()
    folder = open_folder(options.model)
    session = ReplayingSession(folder, "cpu")
    session.shares_rows = False  # So that a row is one text, and comes again.
    session.recorded, session.batches, session.heads = {}, {}, list(folder.manifest.heads)
    # Threads that start from here on share one core. The model's own, which only record, exist already.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    settings = Settings(
        port=options.port, log_level="warning", batch_tokens=32768, max_queue_tokens=4_000_000, niceness=0
    )
    gc.set_threshold(COLLECT_EVERY)
    run_service(Service(Tagger(folder, session), settings))


if __name__ == "__main__":
    main()
