import random
from pathlib import Path

import numpy as np
import pytest
import torch

import drugs
from tiny import tiny_checkpoint
from zhtag import Tagger
from zhtag.model.manifest import Head
from zhtag_export.corpora.sentence import Sentence, Span, relabelled
from zhtag_export.data.mentions import add_swapped_names
from zhtag_export.data.partial import label_sets
from zhtag_export.data.reading import Corpus, Data
from zhtag_export.data.samples import IGNORED, LABELS, make_samples
from zhtag_export.data.stream import Stream
from zhtag_export.evaluation.calibration import best_temperature, tempered
from zhtag_export.evaluation.scoring import calibration, compare
from zhtag_export.network.transformer import Network
from zhtag_export.recipes.plan import Plan, Source
from zhtag_export.training.live import live_tagger
from zhtag_export.training.losses import label_loss, partial_loss

NER = Head(kind="entities", labels=("O", "B-LOC", "I-LOC", "B-PER", "I-PER"))


def random_texts(count, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.choices(drugs.STEMS + "他在北京工作", k=rng.randint(3, 25))) for _ in range(count)]


def stream_of(checkpoint):
    samples = make_samples([Sentence(text, 0) for text in random_texts(300)], [], {}, checkpoint)
    return Stream([samples], [1], lambda sample, *_: sample, 512, checkpoint.window, 0)


def test_an_epoch_draws_every_sample():
    stream = stream_of(tiny_checkpoint())
    seen, step = set(), 0
    while stream.cursors[0] < 300:
        seen |= {sample.tobytes() for sample in stream.draw(step)[0]}
        step += 1
    assert len(seen) == len(set(random_texts(300)))


def test_relabelling_renames_drops_and_leaves_brackets_out():
    sentence = Sentence(
        "【星澜】的记者林舟", 1, entities=[Span(0, 4, "firm"), Span(5, 7, "job"), Span(7, 9, "name")]
    )
    assert relabelled(sentence, {"firm": "ORG", "name": "PER"}).entities == [(1, 3, "ORG"), (7, 9, "PER")]
    assert relabelled(sentence, None) is sentence


def test_plain_text_of_a_partly_marked_file_may_be_the_unmarked_type_only():
    sources = [Source(file="a", tasks=["ner"]), Source(file="b", tasks=["ner"], unmarked={"ner": ["LOC"]})]
    tables, outside = label_sets(sources, {"ner": NER})
    sentence = Sentence("林舟在", 1, entities=[Span(0, 2, "PER")])
    (sample,) = make_samples([sentence], ["ner"], {"ner": NER}, tiny_checkpoint(), None, outside[1])
    assert outside[0] == {} and sample[LABELS].tolist() == [3, 4, 5]
    allowed, logits = torch.tensor(tables["ner"]), torch.tensor([[[0.1, 0.2, 0.3, 0.15, 0.25]] * 2]).log()
    assert partial_loss(logits, torch.tensor([[5, IGNORED]]), allowed).item() == pytest.approx(-np.log(0.6))
    plain = torch.tensor([[3, 0]])
    torch.testing.assert_close(partial_loss(logits, plain, allowed), label_loss(logits, plain))


def test_swapped_names_keep_every_label_on_its_text(tmp_path):
    (tmp_path / "names.txt").write_text("\ufeff# New ones\r\nPER 欧阳星澜\r\n", "utf-8")
    people, places = ["林舟", "司马晓舟", "周小鹿"], ["成都", "呼和浩特"]
    sentences = []
    for person in people * 5:
        for place in places:
            at = len(person)
            words = [Span(0, at), Span(at, at + 1), Span(at + 1, at + 1 + len(place))]
            entities = [words[0]._replace(label="PER"), words[2]._replace(label="LOC")]
            sentences.append(Sentence(f"{person}在{place}", 1, words, None, entities))
    source = Source(file=Path("a"), tasks=["ner"], share=0.5)
    data = Data([Corpus(source, sentences)], {"ner": NER})
    data = add_swapped_names(data, Plan(sources=[source], swapped_names=0.2, names=tmp_path / "names.txt"))
    assert [each.source.share for each in data.corpora] == pytest.approx([0.4, 0.1])
    seen = set()
    for copy in data.corpora[1].sentences:
        person, between, place = (copy.text[start:end] for start, end, _ in copy.words)
        assert (between, place in places, person + between + place) == ("在", True, copy.text)
        assert copy.entities == [(*copy.words[0][:2], "PER"), (*copy.words[2][:2], "LOC")]
        seen.add(person)
    assert seen == {*people, "欧阳星澜"}


def test_a_temperature_undoes_overconfidence_and_finds_the_same_entities():
    def tagger_at(temperature):
        changed = tempered(tiny_checkpoint(), {"ner": temperature})
        return live_tagger(Network.from_checkpoint(changed), changed)

    # Each entity is right as often as the model at temperature 1 says.
    rng, texts = random.Random(0), random_texts(300)
    sentences = [
        Sentence(
            text,
            0,
            entities=[Span(e.start, e.end, e.label) for e in found.entities if rng.random() < e.score],
        )
        for text, found in zip(texts, tagger_at(1).ner(texts), strict=True)
    ]
    temperature = best_temperature(tagger_at(0.5), "ner", sentences)
    assert temperature == pytest.approx(2, rel=0.1)
    before, after = (compare(tagger_at(each), "ner", sentences) for each in (0.5, 0.5 * temperature))
    assert before == after and calibration(after)[0] < calibration(before)[0] / 3
    assert best_temperature(tagger_at(0.5), "ner", sentences[:3]) == 1


def test_calibration_meets_no_stale_memory_between_texts(monkeypatch):
    checkpoint, empty = tiny_checkpoint(), np.empty

    def stale(*args, **options):
        array = empty(*args, **options)
        if array.dtype == np.float32:
            array.fill(3e38)
        return array

    tagger = live_tagger(Network.from_checkpoint(checkpoint), checkpoint)
    sentences = [Sentence(f" {text}\n{text} ", 0, entities=[]) for text in random_texts(3)]
    monkeypatch.setattr(np, "empty", stale)
    with np.errstate(over="raise"):
        assert best_temperature(tagger, "ner", sentences) == 1


def write_recipe(folder, files, extra=""):
    drugs.write_entities(folder / "pills.jsonl", seed=5, label="PILL")
    (folder / "names.txt").write_text("DRUG 林林片", "utf-8")
    (folder / "recipe.toml").write_text(f"""
        swapped_names = 0.3
        names = "names.txt"
        calibrate = true
        [[sources]]
        file = "{files}/drugs.jsonl"
        tasks = ["ner"]
        [[sources]]
        file = "{folder}/pills.jsonl"
        tasks = ["ner", "pill"]
        {extra}
    """)
    return folder / "recipe.toml"


@pytest.mark.parametrize(("base", "head"), [("trained", "softmax"), ("trained_bert", "crf")])
def test_a_recipe_teaches_two_heads_from_one_file(files, zhtag, tmp_path, request, base, head):
    trained = request.getfixturevalue(base)
    recipe = write_recipe(tmp_path, files, 'relabel.ner = { PILL = "DRUG" }\nunmarked.ner = ["DRUG"]')
    out = tmp_path / "m"
    zhtag(
        "train",
        "--recipe",
        recipe,
        "--base",
        trained,
        "--head",
        head,
        "--steps",
        60,
        "--batch-tokens",
        256,
        "--out",
        out,
    )
    model, text = Tagger.load(out, "cpu"), "她每天服用克林布片两次。"
    assert model.segment(text).words == Tagger.load(trained, "cpu").segment(text).words
    found = [each for schema in ("ner", "pill") for each in model.ner(text, schema=schema).entities]
    assert [(each.text, each.label) for each in found] == [("克林布片", "DRUG"), ("克林布片", "PILL")]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ('relabel.ner = { PIL = "DRUG" }', "no entity of the type 'PIL' to relabel; it has PILL"),
        ('relabel.fine = { PILL = "DRUG" }', "names fine, which is not among"),
        ('unmarked.ner = ["LOC"]', "unmarked names LOC"),
    ],
)
def test_a_mistyped_recipe_is_refused(files, trained, zhtag, tmp_path, extra, cause):
    with pytest.raises(SystemExit, match=cause):
        zhtag(
            "train",
            "--recipe",
            write_recipe(tmp_path, files, extra),
            "--base",
            trained,
            "--out",
            tmp_path / "m",
        )


def test_corrections_keep_a_mistyped_part_of_speech_out_of_the_head(trained, zhtag, tmp_path):
    (tmp_path / "pos.txt").write_text("医生/n 开/v 了/u 片/nn\n", "utf-8")
    source = f'file = "{tmp_path}/pos.txt", tasks = ["fine", "pos"], corrections = {{ nn = "n" }}'
    (tmp_path / "r.toml").write_text(f"steps = 1\nsources = [{{ {source} }}]")
    zhtag("train", "--recipe", tmp_path / "r.toml", "--base", trained, "--out", tmp_path / "m")
    assert Tagger.load(tmp_path / "m").manifest.heads["pos"].labels == ("n", "u", "v")
