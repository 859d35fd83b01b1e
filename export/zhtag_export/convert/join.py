"""Joining a lexicon network to a transformer's folder, without torch.

The network is rewritten to read the transformer's tokens and to give its labels in the same order, so that
serving has only to add their logits.
"""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from zhtag.model.folder import GRAPHS, JOINED_GRAPHS, JOINED_WEIGHTS, LEXICON, WEIGHTS, open_folder
from zhtag.model.manifest import Head, Mix
from zhtag.text.arrays import Ids, Ints
from zhtag.text.document import BLANK, UNK
from zhtag.text.lexicon import LONGEST_WORD, TOKENS, Lexicon, Shorts
from zhtag_export.convert.folder import write_files
from zhtag_export.convert.partner import add_partner
from zhtag_export.network.checkpoint import Checkpoint

_CHARACTER_TABLE, _PAIR_TABLE = "encoder.characters.weight", "encoder.pairs.weight"
_JOINED_NAMES = {LEXICON: LEXICON, WEIGHTS: JOINED_WEIGHTS} | {
    GRAPHS[each]: JOINED_GRAPHS[each] for each in GRAPHS
}


def join(path: Path, partner: Checkpoint, mixes: Mapping[str, Mix]) -> None:
    """Adds the lexicon network `partner` to the transformer in the folder `path`.

    A head is joined if it is in `mixes` and the partner knows all its labels. The rest stay as they are.
    """
    folder = open_folder(path)
    heads = {
        name: head
        for name, head in folder.manifest.heads.items()
        if name in mixes and name in partner.heads and set(head.labels) <= set(partner.heads[name].labels)
    }
    if not heads:
        return
    rewritten = _with_labels_of(_with_tokens_of(replace(partner, edges={}), folder.character_ids), heads)
    with tempfile.TemporaryDirectory(dir=path) as scratch:
        write_files(rewritten, Path(scratch), "partner")
        files = {joined: Path(scratch, own).read_bytes() for own, joined in _JOINED_NAMES.items()}
    add_partner(path, files, {name: mixes[name] for name in heads})


def _with_labels_of(network: Checkpoint, heads: dict[str, Head]) -> Checkpoint:
    tensors = {name: each for name, each in network.tensors.items() if not name.startswith("heads.")}
    for name, head in heads.items():
        order = [network.heads[name].labels.index(label) for label in head.labels]
        for key in (f"heads.{name}.weight", f"heads.{name}.bias"):
            tensors[key] = network.tensors[key][order]
    return replace(network, tensors=tensors, heads=heads)


def _with_tokens_of(network: Checkpoint, character_ids: Ids) -> Checkpoint:
    assert network.lexicon is not None
    old_tokens = _translation(character_ids, network.character_ids)
    arrays = network.lexicon.arrays()

    old_words, kinds = _listed_words(arrays)
    words, word_origins = _respelt(old_words, old_tokens)
    pairs, pair_origins = _respelt(np.stack(_links(arrays, "pair"), axis=1, dtype=np.int32), old_tokens)
    pair_keys = pairs[:, 0].astype(np.intp) * TOKENS + pairs[:, 1]
    pair_rows = np.append(0, 1 + pair_origins[pair_keys.argsort()])  # Row 0 is for unknown pairs.

    tables = {
        _CHARACTER_TABLE: network.tensors[_CHARACTER_TABLE][old_tokens],
        _PAIR_TABLE: network.tensors[_PAIR_TABLE][pair_rows],
    }
    return replace(
        network,
        config=replace(network.config, vocab_size=len(old_tokens), pair_count=len(pairs)),
        tensors=network.tensors | tables,
        character_ids=character_ids,
        lexicon=Lexicon.build(words, kinds[word_origins], pair_keys),
    )


def _translation(new_ids: Ids, old_ids: Ids) -> Ids:
    """For each new token, the old token of most of its characters."""
    both, counts = np.unique(new_ids.astype(np.intp) * TOKENS + old_ids, return_counts=True)
    old_tokens = np.full(new_ids.max() + 1, UNK, np.int32)
    for key in both[counts.argsort(kind="stable")].tolist():  # The commonest is written last.
        new, old = divmod(key, TOKENS)
        old_tokens[new] = max(old, UNK)
    old_tokens[: BLANK + 1] = range(BLANK + 1)
    return old_tokens


def _links(arrays: Mapping[str, Shorts], name: str) -> tuple[Ints, Ints]:
    """Each node's parent and token, or each pair's first and second token."""
    counts = arrays[f"{name}_counts"]
    return np.arange(len(counts)).repeat(counts), arrays[f"{name}_tokens"].astype(np.intp)


def _listed_words(arrays: Mapping[str, Shorts]) -> tuple[Ids, Shorts]:
    """The trie's words as rows of tokens padded with 0, and their kinds."""
    parents, tokens = (np.append(0, each) for each in _links(arrays, "node"))  # The root is node 0.
    listed = arrays["kinds"].nonzero()[0]
    words, nodes = np.zeros((len(listed), LONGEST_WORD), np.int32), listed + 1
    while (going := nodes > 0).any():  # From each word's last token back to its first.
        words[going, 1:] = words[going, :-1]
        words[going, 0] = tokens[nodes[going]]
        nodes = parents[nodes]
    return words, arrays["kinds"][listed]


def _respelt(rows: Ids, old_tokens: Ids) -> tuple[Ids, Ints]:
    """Every spelling of each row in the new tokens, and the row that each comes from.

    An old token may have no new one, or several: one table tells · from •, and another does not.
    """
    new_tokens = old_tokens.argsort(kind="stable")  # Grouped by their old token.
    counts = np.bincount(old_tokens, minlength=TOKENS)
    firsts = counts.cumsum() - counts
    counts[UNK] = 1  # Or a pair of unknown characters could have millions of spellings.
    origins = np.arange(len(rows))
    for column in range(rows.shape[1]):
        copies = counts[rows[:, column]]
        rows, origins = rows.repeat(copies, axis=0), origins.repeat(copies)
        copy_numbers = np.arange(len(rows)) - (copies.cumsum() - copies).repeat(copies)
        rows[:, column] = new_tokens[firsts[rows[:, column]] + copy_numbers]
    return rows, origins
