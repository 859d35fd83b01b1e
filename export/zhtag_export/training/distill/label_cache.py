"""A teacher's logits, computed once by its int8 graph and kept on disk, for machines without a GPU."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from zhtag.model.folder import WEIGHTS, open_folder
from zhtag.model.session import Session
from zhtag.text.arrays import Floats, Ids, Ints

_GROUP_TOKENS = 256  # Fastest for BERT-base on two cores.


class LabelCache:
    """A file for each batch, named by its content, so that epochs, resumed runs and students share it."""

    def __init__(self, teacher: Path, folder: Path, heads: Sequence[str]) -> None:
        model = open_folder(teacher)
        self._session = Session(model, "cpu", threads=torch.get_num_threads())
        self._heads, self._folder = heads, folder
        self._teacher = f"{model.manifest.files[WEIGHTS]} {heads}".encode()
        self._labels = sum(len(model.manifest.heads[head].labels) for head in heads)
        folder.mkdir(parents=True, exist_ok=True)

    def logits(self, tokens: Ints, positions: Ints, owners: Ints) -> Floats:
        """For a packed batch: [row, column, the labels of all heads]."""
        real = owners > 0
        sample, position = owners[real] - 1, positions[real]
        rows = np.zeros((sample.max() + 1, position.max() + 1), np.int32)
        rows[sample, position] = tokens[real]
        key = hashlib.sha256(self._teacher + tokens.tobytes() + owners.tobytes())
        path = self._folder / f"{key.hexdigest()[:32]}.npy"
        if not path.exists():
            np.save(path.with_suffix(".new.npy"), self._run(rows)[sample, position].astype(np.float16))
            path.with_suffix(".new.npy").replace(path)
        stored = np.load(path)
        logits = np.zeros((*tokens.shape, stored.shape[1]), np.float32)
        logits[real] = stored
        return logits

    def _run(self, rows: Ids) -> Floats:
        """Rows of like length run together, since attention pays for padding."""
        lengths = (rows > 0).sum(1)
        order = lengths.argsort(kind="stable")
        groups = lengths[order].cumsum() // _GROUP_TOKENS
        logits = np.zeros((*rows.shape, self._labels), np.float32)
        for group in np.unique(groups):
            chosen = order[groups == group]
            width = lengths[chosen].max()
            logits[chosen, :width] = np.concatenate(self._session.run(rows[chosen, :width], self._heads), 2)
        return logits
