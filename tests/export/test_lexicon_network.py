import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import torch

from tiny import WORDS, tiny_lexicon_checkpoint
from zhtag import FileError, Tagger
from zhtag.model.folder import WEIGHTS
from zhtag.tasks.words import Segment
from zhtag.text.lexicon import pair_keys
from zhtag_export.convert.folder import export
from zhtag_export.corpora.sentence import Sentence, Span
from zhtag_export.data.partial import ambiguous_labels
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.data.samples import LABELS, make_samples
from zhtag_export.data.stream import Packed, Stream
from zhtag_export.data.transcripts import add_punctuated
from zhtag_export.data.word_lists import list_words
from zhtag_export.network.checkpoint import load_checkpoint
from zhtag_export.network.lexicon import LexiconNetwork
from zhtag_export.recipes.plan import LexiconSettings, Source, WordList
from zhtag_export.training.lexicon.pair_vectors import pair_vectors

TEXT = "她每天服用克林布片两次。"
SHAPES = {"recurrent": ((1, 2), True), "convolutions": ((2, 1, 2), False)}


def random_texts(count):
    rng = random.Random(0)
    return ["".join(rng.choices([*WORDS, *"他在京，"], k=rng.randint(1, 5))) for _ in range(count)]


@pytest.fixture(scope="module", params=SHAPES)
def folder(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "model"
    export(tiny_lexicon_checkpoint(32, *SHAPES[request.param]), path)
    return path


def test_a_packed_training_batch_gets_the_features_and_logits_that_each_text_is_served_with(folder):
    checkpoint, tagger = load_checkpoint(folder), Tagger.load(folder, "cpu", precision="fp32")
    network, texts = LexiconNetwork.from_checkpoint(checkpoint), random_texts(40)
    samples = make_samples([Sentence(text, 0) for text in texts], [], {}, checkpoint)
    text_of = {id(sample): text for sample, text in zip(samples, texts, strict=True)}
    drawn, places = Stream([samples], [1], lambda sample, *_: sample, 256, 32, 0, 64).draw(0)
    tokens = Packed.of(drawn, places, torch.device("cpu")).tokens
    features, logits = network.features(tokens.int().numpy()), network(tokens)["pos"].detach().numpy()
    assert len(drawn) > len(tokens) and features.matches.any() and features.pairs.any()
    for sample, (row, column) in zip(drawn, places, strict=True):
        own = np.s_[row, column + 1 : column + 1 + sample.shape[1]]
        served = tagger.folder.lexicon.features(np.array([[2, *sample[0], 3]], np.int32))
        for trained_on, alone in zip(features, served, strict=True):
            assert np.array_equal(trained_on[own], alone[0, 1:-1])
        job = tagger.infer([text_of[id(sample)]], Segment(pos=True))
        np.testing.assert_allclose(job.logits["pos"][:-1], logits[own], atol=1e-4)


def test_int8_logits_depend_on_neither_neighbours_nor_threads(folder):
    texts, query = random_texts(200), Segment(pos=True)
    together = Tagger.load(folder, "cpu", threads=3).infer(texts, query).logits["fine"]
    one = Tagger.load(folder, "cpu", threads=1)
    alone = np.concatenate([one.infer([text], query).logits["fine"] for text in texts])
    np.testing.assert_allclose(together, alone, atol=1e-4)


def test_entities_under_the_least_score_are_not_reported_but_are_redacted(tmp_path):
    checkpoint, taggers = tiny_lexicon_checkpoint(), []
    for least in (0, 0.25):
        checkpoint.heads["ner"] = replace(checkpoint.heads["ner"], least_score=least)
        export(checkpoint, tmp_path / str(least))
        taggers.append(Tagger.load(tmp_path / str(least), "cpu"))
    (plain, strict), texts = taggers, random_texts(40)
    assert plain.ner(texts) != strict.ner(texts) == plain.ner(texts, min_score=0.25)
    assert strict.redact(texts) == plain.redact(texts)
    assert load_checkpoint(strict.folder.path).heads["ner"].least_score == 0.25


def test_listed_words_match_in_any_width_case_and_script(folder):
    tagger = Tagger.load(folder, "cpu")
    for text in ("国家统计局iphone", "國家統計局ＩＰｈｏｎｅ"):
        words = tagger.folder.lexicon.words(load_checkpoint(folder).encode([text]).tokens)
        assert sorted(zip(words.starts.tolist(), words.ends.tolist(), strict=True)) == [
            (0, 5),
            (2, 5),
            (5, 11),
        ]


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        ("\ufeff北京 90 ns\r\n大学 5 n\r\n京 7 j\r\n\r\n", {}, ["北京", "大学"]),
        ("北京\t90\r大学\t5\r", {"least": 6}, ["北京"]),
        ("北京\tns\t4\tn\t4\n大学\tn\t9\n", {"below": 9}, ["北京"]),
        ("北京 ns 4\n大学 n 9\n", {"pos": ["n"]}, ["大学"]),
        ('word,count\n"北京",4\n', {"skip": 1}, ["北京"]),
        ('["北京", 3]\n["大学", 1]\n', {"format": "json-counts", "least": 2}, ["北京"]),
        ('{"北京": {"海淀": ["中关村"]}}', {"format": "json-names"}, ["北京", "海淀", "中关村"]),
    ],
)
def test_word_lists_are_read_loose_or_from_an_archive(tmp_path, content, keys, words):
    (tmp_path / "list.txt").write_bytes(content.encode())
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        archive.write(tmp_path / "list.txt", "list.txt")
    for file in ("list.txt", "lists.zip/list.txt"):
        assert list_words(WordList(file=tmp_path / file, kind="k", **keys), "utf-8") == words


def test_a_word_list_that_gives_nothing_is_refused(tmp_path):
    (tmp_path / "list.txt").write_text("北京 ns\n", "utf-8")
    for keys, cause in (({"pos": ["nr"]}, "holds no word"), ({"format": "json-names"}, "not in the format")):
        with pytest.raises(FileError, match=cause):
            list_words(WordList(file=tmp_path / "list.txt", kind="k", **keys), "utf-8")


def test_an_ambiguous_entity_may_be_plain_text_or_its_listed_types():
    checkpoint, tables = tiny_lexicon_checkpoint(), {}
    heads = {"ner": checkpoint.heads["ner"]}
    source = Source(
        file="a", tasks=["ner"], relabel={"ner": {"name": "PER"}}, ambiguous={"ner": {"team": ["ORG"]}}
    )
    sentence = Sentence("林舟在申花", 1, entities=[Span(0, 2, "name"), Span(3, 5, "team")])
    labels = ambiguous_labels(source, heads, tables)
    (sample,) = make_samples([sentence], ["ner"], heads, checkpoint, source.relabel, None, labels)
    allowed = [np.array(heads["ner"].labels)[row].tolist() for row in tables["ner"][sample[LABELS]]]
    assert allowed == [["B-PER"], ["I-PER"], ["O"], *[["O", "B-ORG", "I-ORG"]] * 2]


def test_pairs_that_fill_the_same_place_get_like_vectors():
    rng, checkpoint = random.Random(0), tiny_lexicon_checkpoint()
    places, people = ["杭州", "成都", "北京"], ["老王", "小李", "阿明"]
    texts = [f"{rng.choice(people)}昨天到{rng.choice(places)}去了" for _ in range(200)]
    keys, vectors = pair_vectors(texts, checkpoint, LexiconSettings(pair_width=12), 0)
    rows = [keys.searchsorted(pair_keys(checkpoint.encode([each]).tokens)[0]) + 1 for each in places + people]
    likeness = vectors[rows] @ vectors[rows].T
    assert vectors.shape == (len(keys) + 1, 12) and not vectors[0].any()
    assert min(likeness[:3, :3].min(), likeness[3:, 3:].min()) > likeness[:3, 3:].max()
    for few in (["他"], ["他"] * 3):
        assert np.isfinite(pair_vectors(few, checkpoint, LexiconSettings(), 0)[1]).all()


def test_punctuated_transcripts_keep_their_entities():
    clauses = [Sentence(f"{'他' * n}在北京", n, entities=[Span(n + 1, n + 3, "LOC")]) for n in range(20)]
    data = Data([Corpus(Source(file="a", tasks=["ner"], punctuated=0.5), list(clauses))], {})
    data = add_punctuated(data, 0)
    added = data.corpora[0].sentences[20:]
    assert data.corpora[0].sentences[:20] == clauses and all(each.text.endswith("北京。") for each in added)
    assert [each.text[start:end] for each in added for start, end, _ in each.entities] == ["北京"] * 10


def test_a_recipe_takes_a_users_corpus_and_word_list_to_a_served_model(trained):
    tagger = Tagger.load(trained, "cpu")
    result = tagger.analyze(TEXT)
    assert result.words == ["她", "每天", "服用", "克林布片", "两次", "。"]
    assert [each.text for each in result.entities] == ["克林布片"]
    assert list(tagger.manifest.heads) == ["ner", "fine"] and len(tagger.folder.lexicon) == 4
    assert tagger.manifest.architecture == "lexicon"


def test_it_resumes_to_the_same_weights(lexicon_command, trained, zhtag, interrupted, tmp_path, caplog):
    interrupted(lexicon_command, "--out", tmp_path / "m", step=7)
    zhtag(lexicon_command, "--out", tmp_path / "m")
    assert "resuming at step 7" in caplog.text and "learning character pairs" not in caplog.text
    assert (tmp_path / "m" / WEIGHTS).read_bytes() == (trained / WEIGHTS).read_bytes()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --base {0} --task fine={1} --freeze 1", "freeze.*no effect on the lexicon network"),
        ("distill --teacher {0} --task fine={1}", "a teacher must be a transformer"),
        ("pretrain {1} --base {0} --masking char", "must be a transformer"),
    ],
)
def test_what_needs_a_transformer_says_so(trained, files, zhtag, tmp_path, command, cause):
    with pytest.raises(SystemExit, match=cause):
        zhtag(*command.format(trained, files / "words.txt").split(), "--out", tmp_path / "m")
