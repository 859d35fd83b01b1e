"""Learning from a file that leaves some entity types unmarked: its plain text may be O or any of those."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from zhtag.errors import InputError
from zhtag.model.manifest import Head
from zhtag.text.arrays import Bools
from zhtag_export.data.reading import Data
from zhtag_export.recipes.plan import Source

log = logging.getLogger("zhtag")


def drop_unmarked(data: Data) -> Data:
    """For CRF heads, whose loss needs every label."""
    corpora = []
    for corpus in data.corpora:
        source = corpus.source
        if partial := source.partly_labelled:
            log.warning("%s: a CRF cannot learn %s from it", source.file, ", ".join(partial))
            tasks = [task for task in source.tasks if task not in partial]
            source = source.model_copy(update={"tasks": tasks, "unmarked": {}, "ambiguous": {}})
        corpora.append(replace(corpus, source=source))
    return replace(data, corpora=corpora)


def label_sets(
    sources: Sequence[Source], heads: Mapping[str, Head]
) -> tuple[dict[str, Bools], list[dict[str, int]]]:
    """Tables of the labels that each training label allows, and each source's label for plain text."""
    tables: dict[str, Bools] = {}
    outside: list[dict[str, int]] = [{} for _ in sources]
    for source, own in zip(sources, outside, strict=True):
        for task in source.unmarked.keys() & heads.keys():
            own[task] = _add_set(tables, task, heads[task], source.unmarked[task], source, "unmarked")
    return tables, outside


def ambiguous_labels(
    source: Source, heads: Mapping[str, Head], tables: dict[str, Bools]
) -> dict[str, dict[str, int]]:
    """For each task, the training label of each of the source's ambiguous types. It is added to `tables`."""
    return {
        task: {
            name: _add_set(tables, task, heads[task], types, source, "ambiguous")
            for name, types in choices.items()
        }
        for task, choices in source.ambiguous.items()
        if task in heads
    }


def _add_set(
    tables: dict[str, Bools], task: str, head: Head, types: Sequence[str], source: Source, key: str
) -> int:
    if unknown := [name for name in types if head.kind != "entities" or name not in head.types]:
        raise InputError(f"{source.file}: {key} names {unknown[0]}, no entity type of {task}")
    table = tables.get(task, np.eye(len(head.labels), dtype=np.bool_))
    tables[task] = np.vstack([table, [label == "O" or label[2:] in types for label in head.labels]])
    return len(table)
