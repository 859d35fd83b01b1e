"""The lexicon network before training: its lexicon, and tables that already know something."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from zhtag.errors import InputError
from zhtag.text.arrays import Floats, Ids, Ints, code_points
from zhtag.text.document import BLANK, PAD, UNK
from zhtag.text.lexicon import LONGEST_WORD, Lexicon, Shorts
from zhtag_export.data.reading import Data
from zhtag_export.data.word_lists import list_words
from zhtag_export.network.checkpoint import Checkpoint, LexiconConfig, with_least_score
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.recipes.plan import LexiconSettings, Plan
from zhtag_export.training.identity import content_digest
from zhtag_export.training.lexicon.pair_vectors import pair_vectors

log = logging.getLogger("zhtag")


def _listed_words(plan: Plan, character_ids: Ids) -> tuple[Ids, Shorts]:
    """A row of tokens for each word, and its kind's bit."""
    lists = plan.lexicon.lists if plan.lexicon else []
    kinds = list(dict.fromkeys(each.kind for each in lists))
    rows, bits = [np.zeros((0, LONGEST_WORD), np.int32)], [np.zeros(0, np.uint16)]
    for word_list in lists:
        words = list_words(word_list, plan.encoding_of(word_list.file))
        padded = "".join(word.ljust(LONGEST_WORD, "\0") for word in words if len(word) <= LONGEST_WORD)
        codes = code_points(padded).reshape(-1, LONGEST_WORD)
        tokens = character_ids.take(codes)
        # An unknown character would match every other one.
        usable = ((tokens > BLANK) | (codes == 0)).all(axis=1)
        rows.append(np.where(codes == 0, PAD, tokens)[usable])
        bits.append(np.full(usable.sum(), 1 << kinds.index(word_list.kind), np.uint16))
    return np.concatenate(rows), np.concatenate(bits)


def character_vectors(base: Checkpoint, width: int) -> Floats:
    """The principal components of the base's normalised embeddings."""
    table = base.tensors["bert.embeddings.word_embeddings.weight"]
    if width > table.shape[1]:
        raise InputError(f"lexicon.character_width = {width}: the base's embeddings have {table.shape[1]}")
    table = table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-6)
    table -= table[UNK:].mean(axis=0)
    vectors: Floats = table @ np.linalg.eigh(table.T @ table)[1][:, -width:]
    return np.ascontiguousarray(vectors / vectors.std())


def _saved_pair_vectors(
    texts: Sequence[str], base: Checkpoint, settings: LexiconSettings, seed: int, folder: Path
) -> tuple[Ints, Floats]:
    """They take minutes, so a run that resumes finds them again."""
    inputs = content_digest([*texts, base.character_ids, f"{settings.pairs} {settings.pair_width} {seed}"])
    file = folder / f"pairs-{inputs[:16]}.npz"
    if not file.exists():
        log.info("learning character pairs from %d sentences", len(texts))
        keys, vectors = pair_vectors(texts, base, settings, seed)
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / "pairs.new.npz", keys=keys, vectors=vectors)
        (folder / "pairs.new.npz").replace(file)
    with np.load(file) as saved:
        return saved["keys"], saved["vectors"]


def first_checkpoint(plan: Plan, base: Checkpoint, data: Data, work: Path) -> Checkpoint:
    """`data` holds no test, dev or made-up sentence. The pairs' vectors are kept in `work`."""
    settings = plan.lexicon
    assert settings is not None
    words = _listed_words(plan, base.character_ids)
    characters = character_vectors(base, settings.character_width)
    texts = [sentence.text for corpus in data.corpora for sentence in corpus.sentences]
    keys, pairs = _saved_pair_vectors(texts, base, settings, plan.seed, work)
    lexicon = Lexicon.build(*words, keys)
    log.info("the lexicon has %d words and %d pairs", len(lexicon), len(keys))
    config = LexiconConfig(
        len(characters),
        len(keys),
        settings.width,
        settings.character_width,
        settings.pair_width,
        list(settings.dilations),
        settings.recurrent,
    )
    heads = {name: with_least_score(head, settings.least_score) for name, head in data.heads.items()}
    tensors = LexiconNetwork(config, heads, lexicon).tensors()
    tensors |= {"encoder.characters.weight": characters, "encoder.pairs.weight": pairs}
    return Checkpoint(
        config, tensors, heads, base.window, base.character_ids, lexicon=lexicon, terms=base.terms
    )
