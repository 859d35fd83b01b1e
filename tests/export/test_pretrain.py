import gzip
import json
import random
from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from tiny import tiny_checkpoint
from zhtag import FileError
from zhtag.text.document import BLANK, SEP
from zhtag_export.data.samples import BETWEEN_WORDS, IGNORED, LABELS, TOKEN
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.recipes.plan import Pretraining
from zhtag_export.training.pretrain.masking import Masker
from zhtag_export.training.pretrain.objective import pretraining_samples
from zhtag_export.training.pretrain.pairs import IS_RANDOM, SECOND, half_random, true_pairs
from zhtag_export.training.pretrain.word_vectors import learn_vectors, read_vectors

MASK = 60_000
# 600 words of one, two and three characters. Each character is its own token.
SIZES = np.array([1, 2, 3] * 200)
WORD = np.arange(len(SIZES)).repeat(SIZES)
FIRSTS = SIZES.cumsum() - SIZES
SAMPLE = np.array(
    [np.arange(len(WORD)) + 10, BETWEEN_WORDS * np.isin(range(len(WORD)), FIRSTS), WORD * 0], np.int32
)


def draws(masking):
    """Each draw's tokens, and which positions it asks for. Words of three characters have no similar word."""
    masker = Masker(masking, MASK, lambda word: [tuple(each + 5000 for each in word)] * (len(word) < 3))
    rng = random.Random(0)
    masked = np.array([masker(SAMPLE, rng) for _ in range(200)])
    asked = masked[:, LABELS] != IGNORED
    assert (np.where(asked, masked[:, LABELS], masked[:, TOKEN]) == SAMPLE[TOKEN]).all()
    return masked[:, TOKEN], asked


@pytest.mark.parametrize("masking", ["char", "wwm", "mac"])
def test_fifteen_percent_are_drawn_afresh_and_only_char_splits_words(masking):
    _, asked = draws(masking)
    assert asked.mean() == pytest.approx(0.15, abs=0.006)
    assert (asked[1:] & asked[:-1]).mean() == pytest.approx(0.15**2, abs=0.003)
    assert (asked == asked[:, FIRSTS[WORD]]).all() == (masking != "char")


@pytest.mark.parametrize("masking", ["char", "wwm"])
def test_eighty_are_masked_ten_random_and_ten_kept(masking):
    tokens, asked = draws(masking)
    assert (tokens == MASK)[asked].mean() == pytest.approx(0.8, abs=0.012)
    assert (tokens == SAMPLE[TOKEN])[asked].mean() == pytest.approx(0.1, abs=0.01)
    assert tokens.min() > BLANK


def test_mac_replaces_spans_of_words_and_never_masks():
    tokens, asked = draws("mac")
    spans = Counter(len(list(run)) for row in asked[:, FIRSTS] for chosen, run in groupby(row) if chosen)
    assert [spans[count] / spans.total() for count in range(1, 6)] == pytest.approx(
        [0.4, 0.3, 0.2, 0.1, 0], abs=0.02
    )
    similar, changed, long = tokens == SAMPLE[TOKEN] + 5000, tokens != SAMPLE[TOKEN], SIZES[WORD] == 3
    assert MASK not in tokens
    assert similar[asked & ~long].mean() == pytest.approx(0.8, abs=0.02)
    assert (changed & ~similar)[asked & long].mean() == pytest.approx(0.9, abs=0.02)


def test_half_of_the_pairs_are_random_and_none_crosses_documents():
    documents = [
        [np.full((3, 5 + number % 30), 100 * index + number + 10, np.int32) for number in range(50)]
        for index in range(4)
    ]
    pairs, rng = true_pairs(documents, 40), random.Random(0)
    drawn = [half_random(pair, lambda: rng.choice(pairs), rng, 40) for pair in pairs * 15]
    assert len(pairs) == 4 * 49
    assert np.mean([pair[IS_RANDOM, 0] for pair in drawn]) == pytest.approx(0.5, abs=0.03)
    assert np.mean([(pair[TOKEN, -1] != pair[TOKEN, 0] + 1) == pair[IS_RANDOM, 0] for pair in drawn]) > 0.99
    for pair in drawn:
        (middle,) = np.flatnonzero(pair[TOKEN] == SEP)
        assert pair.shape[1] <= 40 and np.flatnonzero(pair[SECOND] == 1).tolist() == list(
            range(middle + 1, pair.shape[1])
        )


def test_mac_uses_the_users_words_and_vectors(tmp_path):
    (tmp_path / "text.txt").write_text("装星澜稳压阀\n", "utf-8")
    (tmp_path / "words.txt").write_text("星澜稳压阀\n", "utf-8")
    (tmp_path / "vectors.txt").write_text(
        "4 2\n星澜稳压阀 1 0\n阀 1 0\n青禾减压器 1 1\n今天下雨了 -1 0\n", "utf-8"
    )
    plan = Pretraining(
        texts=[tmp_path / "text.txt"],
        masking="mac",
        dictionary=[tmp_path / "words.txt"],
        vectors=tmp_path / "vectors.txt",
    )
    base, rng = tiny_checkpoint(), random.Random(0)
    (sample,), masker = pretraining_samples(plan, base)
    seen = Counter(tuple(masker(sample, rng)[TOKEN, 1:]) for _ in range(400))
    kept, swapped = (tuple(base.encode([text]).tokens[:-1]) for text in ("星澜稳压阀", "青禾减压器"))
    assert [word for word, count in seen.most_common() if count > 1] == [kept, swapped]


def test_words_with_the_same_neighbours_get_like_vectors():
    rng, places, people = random.Random(0), ["杭州", "成都", "北京"], ["老王", "小李", "阿明"]
    sentences = [[rng.choice(people), "昨天", "到", rng.choice(places), "去", "了"] for _ in range(200)]
    words, rows = learn_vectors([*sentences, ["罕见"]], 0)
    chosen = rows[[words.index(each) for each in places + people]]
    likeness = chosen @ chosen.T
    assert "罕见" not in words
    assert min(likeness[:3, :3].min(), likeness[3:, 3:].min()) > likeness[:3, 3:].max()
    assert learn_vectors([["他"]], 0).words == [] and np.isfinite(learn_vectors([["他"]] * 3, 0).rows).all()


def binary(word, *numbers, end=b"\n"):
    return word.encode() + b" " + np.array(numbers, "<f4").tobytes() + end


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", "2 2\n北京 1 -0.5\n\u3000 0 2e0\n".encode()),
        ("v.vec", "\ufeff2 2\r\n北京 1 -0.5 \r\n\u3000 0 2 ".encode()),
        ("v.bin", b"2 2\n" + binary("北京", 1, -0.5) + binary("\u3000", 0, 2)),
        (
            "v.bin.gz",
            gzip.compress(b"2 2\n" + binary("北京", 1, -0.5, end=b"") + binary("\u3000", 0, 2), mtime=0),
        ),
    ],
    ids=["text", "from Windows", "binary", "compressed"],
)
def test_word2vecs_formats_are_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    words, rows = read_vectors(tmp_path / name, "utf-8")
    assert (words, rows.tolist()) == (["北京", "\u3000"], [[1, -0.5], [0, 2]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("v.txt", "北京 1 0\n".encode(), "its first line"),
        ("v.txt", "2 2\n北京 1 0\n".encode(), "word 2 of 2 has 0 numbers"),
        ("v.txt", "1 2\n北京 1 0\n".encode("gbk"), "in utf-8"),
        ("v.bin", b"1 2\n" + binary("北京", 1, end=b""), "word 1 of 1 has 1 numbers"),
        ("v.bin", b"1 99999999999\n", "its width"),
    ],
)
def test_a_faulty_file_of_vectors_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=f"{name}.*{cause}"):
        read_vectors(tmp_path / name, "utf-8")


@pytest.mark.parametrize("options", ["char --next-sentence", "wwm", "mac"])
def test_pretraining_learns_and_gives_a_base(files, zhtag, tmp_path, options):
    schedule = "--learning-rate 3e-3 --steps 40 --batch-tokens 256"
    zhtag(
        f"pretrain {files}/raw.txt --masking {options} --base {files}/bert {schedule} --out {tmp_path}/base"
    )
    first, *_, last = json.loads((tmp_path / "base/training.json").read_text())["evaluations"]
    assert last["loss"] < 0.95 * first["loss"]
    zhtag(
        f"train --task ner={files}/drugs.jsonl --base {tmp_path}/base --freeze 2 --steps 1 --out {tmp_path}/m"
    )
    pretrained, model = load_checkpoint(tmp_path / "base"), load_checkpoint(tmp_path / "m/checkpoint")
    np.testing.assert_equal({name: model.tensors[name] for name in pretrained.tensors}, pretrained.tensors)
