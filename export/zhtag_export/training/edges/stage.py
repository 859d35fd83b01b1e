"""The last stage of a lexicon recipe: edge networks, taught by the finished lexicon network."""

import logging
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray

from zhtag.model.edge_networks import NAMES, WORDS
from zhtag.tagger import Tagger
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.reading import Corpus
from zhtag_export.network.checkpoint import Checkpoint, load_checkpoint
from zhtag_export.network.edges import EdgeNetwork
from zhtag_export.recipes.edges import EdgeSettings
from zhtag_export.training.edges.fitting import fit
from zhtag_export.training.edges.lessons import Lessons, batches, label

Stored = dict[str, NDArray[Any]]

_NAMES_HEAD = "ner"
# A clause is skipped if no token in it is this likely to be part of a name. Chosen on the dev sets.
_LEAST_NAME_CHANCE = 0.02

log = logging.getLogger("zhtag")


def _sample(sentences: list[Sentence], characters: int, seed: int) -> list[Sentence]:
    total = sum(len(sentence.text) for sentence in sentences)
    if total <= characters:
        return sentences
    return random.Random(seed).sample(sentences, len(sentences) * characters // total)


def _label_corpora(
    teacher: Tagger, corpora: Sequence[Corpus], heads: list[str], settings: EdgeSettings, seed: int
) -> tuple[list[Lessons], list[float]]:
    """Each corpus that has words gets an equal share. All the others are plain text here."""
    with_words: list[Lessons] = []
    text: list[Sentence] = []
    for corpus in corpora:
        if gold := [task for task in corpus.source.tasks if task in teacher.model.word_heads]:
            with_words.append(label(teacher, corpus.sentences, heads, gold))
        else:
            text += corpus.sentences
    shares = [(1 - settings.text_share) / len(with_words) for _ in with_words]
    if not text:
        return with_words, shares
    of_text = label(teacher, _sample(text, settings.text_characters, seed), heads, ())
    return [*with_words, of_text], [*shares, settings.text_share if with_words else 1]


def _of_network(stored: Mapping[str, NDArray[Any]], name: str) -> Stored:
    return {key.removeprefix(f"{name}."): each for key, each in stored.items() if key.startswith(f"{name}.")}


def _words_network(model: Checkpoint, heads: list[str], settings: EdgeSettings, start: Stored) -> EdgeNetwork:
    if not start:
        return EdgeNetwork(model, heads, settings.dilations)
    network = EdgeNetwork(model, heads, start["dilations"].tolist())
    network.start_from(start)
    return network


def train_edge_networks(
    folder: Path,
    corpora: Sequence[Corpus],
    settings: EdgeSettings,
    seed: int,
    start: Mapping[str, NDArray[Any]] | None = None,
) -> Stored:
    """The arrays of the folder's `edges.npz`. The network for words goes on from that of `start`, if any.

    `corpora` hold no test or dev sentence.
    """
    torch.manual_seed(seed)
    # As the folder stores it, since the served edge network reads its rounded vectors of pairs.
    model, teacher = load_checkpoint(folder), Tagger.load(folder, "cpu", threads=torch.get_num_threads())
    words = teacher.model.word_heads
    names = [_NAMES_HEAD] if settings.name_steps and _NAMES_HEAD in teacher.model.entity_heads else []
    log.info("labelling text for the edge network")
    sources, shares = _label_corpora(teacher, corpora, words + names, settings, seed)

    def fitted(network: EdgeNetwork, columns: slice, steps: int) -> Stored:
        lessons = [replace(each, targets=each.targets[:, columns]) for each in sources]
        stream = batches(lessons, shares, settings.batch_tokens, max(network.dilations), seed)
        fit(network, stream, steps, settings.learning_rate)
        return network.stored()

    network = _words_network(model, words, settings, _of_network(start or {}, WORDS))
    networks = {WORDS: fitted(network, slice(len(words)), settings.steps)}
    if names:
        network = EdgeNetwork(model, names, EdgeSettings().dilations)
        networks[NAMES] = fitted(network, slice(len(words), None), settings.name_steps)
        # So that the served network's threshold is 0.
        networks[NAMES]["output_biases"] -= math.log(_LEAST_NAME_CHANCE / (1 - _LEAST_NAME_CHANCE))
    return {f"{name}.{key}": each for name, stored in networks.items() for key, each in stored.items()}
