"""`zhtag pretrain`: adapting an encoder to raw text by restoring hidden characters."""

import copy
import logging
import math
import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from transformers.models.bert.modeling_bert import BertPredictionHeadTransform

from zhtag.errors import FileError, InputError
from zhtag.model.manifest import Head
from zhtag.rules.dictionary_files import load_dictionary
from zhtag.tagger import Tagger
from zhtag.text.arrays import Ids
from zhtag.text.document import CLS, SEP, UNK
from zhtag.text.windows import SPECIAL_TOKENS
from zhtag_export.corpora.overlap import split_sentences
from zhtag_export.corpora.reader import file_lines
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data.prefetch import Prefetched
from zhtag_export.data.samples import IGNORED, make_samples
from zhtag_export.data.stream import Packed, Stream
from zhtag_export.destination import TAGGER, staged
from zhtag_export.network.bases import first_layers, load_base
from zhtag_export.network.checkpoint import Checkpoint, extra, save_checkpoint, transformer_only
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Pretraining
from zhtag_export.training.identity import content_digest, options_digest
from zhtag_export.training.loop import STATE, Saving, Schedule, Trainer
from zhtag_export.training.losses import label_loss
from zhtag_export.training.pretrain.masking import Masker, Word
from zhtag_export.training.pretrain.pairs import half_random, true_pairs
from zhtag_export.training.pretrain.similar import SimilarWords
from zhtag_export.training.pretrain.word_vectors import learn_vectors, read_vectors
from zhtag_export.training.results import write_record
from zhtag_export.training.workplace import Workplace

_WORDS = {"words": Head(kind="words", labels=tuple("BMES"))}
_TABLE = "bert.embeddings.word_embeddings.weight"
_CHUNK = 2000

log = logging.getLogger("zhtag")


class _Objective(nn.Module):
    """BERT's pre-training heads. They start from the base's, if it kept them."""

    def __init__(self, base: Checkpoint) -> None:
        super().__init__()
        # The mask token is an extra row for the length of the run.
        config, table = copy.deepcopy(base.config), base.tensors[_TABLE]
        config.vocab_size += 1
        table = np.vstack([table, base.pretraining_tensors.get("mask", table[UNK])])
        self.network = Network.from_checkpoint(
            replace(base, config=config, tensors=base.tensors | {_TABLE: table})
        )
        width = config.hidden_size
        self.transform = BertPredictionHeadTransform(config)
        self.bias = nn.Parameter(torch.zeros(len(table) - 1))
        self.second = nn.Parameter(0.02 * torch.randn(width))  # What the second segment's embedding adds.
        self.pooler, self.is_random = nn.Linear(width, width), nn.Linear(width, 2)
        self.load_state_dict(
            {name: torch.tensor(each) for name, each in base.pretraining_tensors.items()}, strict=False
        )

    def forward(self, batch: Packed) -> Tensor:
        wanted, *pair_rows = batch.labels
        added: Tensor | float = 0
        if pair_rows:
            is_random, segment = pair_rows
            in_second = segment == 1
            closes_second = in_second.roll(1, 1) & (batch.tokens == SEP)
            added = (in_second | closes_second)[..., None] * self.second
        hidden = self.network.through(self.network.embed(batch.tokens, batch.positions, added), batch.mask)
        asked = wanted != IGNORED
        logits = self.transform(hidden[asked]) @ self.network.bert.embeddings.word_embeddings.weight[:-1].T
        loss = label_loss((logits + self.bias)[None], wanted[asked])
        if pair_rows:
            guesses = self.is_random(self.pooler(hidden[batch.tokens == CLS]).tanh())
            loss = loss + label_loss(guesses[None], is_random[is_random != IGNORED])
        return loss


def _documents(plan: Pretraining) -> list[list[Sentence]]:
    """A blank line or the end of a file ends a document. Without pairs, a line stays whole."""
    documents = []
    for path in plan.texts:
        for filled, lines in groupby(file_lines(path, plan.encoding), lambda line: bool(line.strip())):
            if not filled:
                continue
            document = [Sentence(line, 0) for line in lines]
            if plan.next_sentence:
                document = [part for line in document for part in split_sentences(line)]
            documents.append(document)
    return documents


def _cut(sentences: Sequence[Sentence], plan: Pretraining) -> None:
    dictionary = load_dictionary(*plan.dictionary, encoding=plan.encoding) if plan.dictionary else None
    tagger = Tagger.load(device="cpu", threads=torch.get_num_threads())
    for start in range(0, len(sentences), _CHUNK):
        log.info("cutting words: %d of %d lines", start, len(sentences))
        chunk = sentences[start : start + _CHUNK]
        for sentence, result in zip(
            chunk, tagger.segment([each.text for each in chunk], dictionary=dictionary), strict=True
        ):
            sentence.words = [Span(*span) for span in result.spans]


def _similar(
    sentences: Sequence[Sentence], plan: Pretraining, base: Checkpoint
) -> Callable[[Word], Sequence[Word]]:
    if plan.masking != "mac":
        return lambda _: ()
    if plan.vectors:
        return SimilarWords(read_vectors(plan.vectors, plan.encoding), base.character_ids)
    words = [[each.text[start:end] for start, end, _ in each.words or ()] for each in sentences]
    return SimilarWords(learn_vectors(words, plan.seed), base.character_ids)


def pretraining_samples(plan: Pretraining, base: Checkpoint) -> tuple[list[Ids], Masker]:
    documents = _documents(plan)
    sentences = [sentence for document in documents for sentence in document]
    if plan.masking != "char":
        _cut(sentences, plan)

    def samples_of(chosen: Sequence[Sentence]) -> list[Ids]:
        return make_samples(chosen, list(_WORDS), _WORDS, base)

    if plan.next_sentence:
        samples = true_pairs([samples_of(each) for each in documents], base.window - SPECIAL_TOKENS)
    else:
        samples = samples_of(sentences)
    if not samples:
        raise FileError(
            f"{plan.texts[0]} holds no {'document of two sentences' if plan.next_sentence else 'text'}"
        )
    return samples, Masker(plan.masking, base.config.vocab_size, _similar(sentences, plan, base))


def _encoder(base: Checkpoint) -> Checkpoint:
    """Heads would no longer fit the changed encoder."""
    if extra(base.config, "syllables"):
        raise InputError("a base that reads pinyin would see the answers; pretrain first, then add pinyin")
    base.config.update({"lstm_heads": [], "crf_heads": []})
    return replace(
        base,
        heads={},
        tensors={name: each for name, each in base.tensors.items() if name.startswith("bert.")},
    )


def pretrain(plan: Pretraining, place: Workplace) -> None:
    base = _encoder(transformer_only(load_base(plan.base), "a base to pretrain"))
    base = first_layers(base, plan.base_layers)
    samples, masker = pretraining_samples(plan, base)

    def change(sample: Ids, another: Callable[[], Ids], rng: random.Random) -> Ids:
        if plan.next_sentence:
            sample = half_random(sample, another, rng, base.window - SPECIAL_TOKENS)
        return masker(sample, rng)

    batch_tokens = plan.batch_tokens or (8192 if place.on_gpu else 1024)
    stream = Stream([samples], [1], change, batch_tokens, base.window, plan.seed)
    steps = plan.steps or math.ceil((plan.epochs or 1) * stream.steps_per_epoch)
    torch.manual_seed(plan.seed)
    objective = _Objective(base).to(place.device)
    peak = plan.learning_rate or 5e-5

    def rate(name: str) -> float:
        is_trained = name.startswith("network.") or "bias" in base.pretraining_tensors
        return peak if is_trained else max(peak, 1e-3)

    identity = content_digest([options_digest(plan), base.digest(), *samples])
    saving = Saving(place.folder / STATE, identity, place.save_seconds)
    batches = Prefetched(stream, lambda step: Packed.of(*stream.draw(step), place.device))
    trainer = Trainer(objective, rate, batches, Schedule(steps, plan.minutes, 4, plan.seed), saving)
    history = trainer.fit(loss_at=lambda step: objective(batches(step)), evaluate=lambda: {})
    tensors = objective.network.tensors()
    with staged(place.out, TAGGER) as path:
        save_checkpoint(replace(base, tensors=tensors | {_TABLE: tensors[_TABLE][:-1]}), path)
        write_record(path, plan, history)
    shutil.rmtree(place.folder, ignore_errors=True)
