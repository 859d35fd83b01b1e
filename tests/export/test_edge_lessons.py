import numpy as np

from zhtag import Tagger
from zhtag.text.document import CLS, SEP
from zhtag_export.corpora.sentence import Sentence, join_words
from zhtag_export.training.edges.lessons import batches, label


def test_gold_words_weigh_as_much_as_the_teacher_and_rules_teach_nothing(edge_folder):
    text, words = join_words(["北京", "大学", "12", "。"])
    lessons = label(
        Tagger.load(edge_folder, "cpu", threads=1), [Sentence(text, 0, words)], ["fine"], ["fine"]
    )
    targets = lessons.targets[: len(text), 0]
    assert np.isnan(targets).nonzero()[0].tolist() == [0, 5, 6]
    assert (targets[[2, 4]] >= 0.5).all() and (targets[[1, 3]] <= 0.5).all()


def test_a_latin_word_is_taught_to_stand_apart(edge_folder):
    lessons = label(Tagger.load(edge_folder, "cpu", threads=1), [Sentence("买Mate60也行", 0)], ["coarse"], [])
    assert lessons.targets[[1, 7], 0].tolist() == [1, 1]


def test_a_batch_keeps_each_target_with_its_gap(edge_folder):
    teacher = Tagger.load(edge_folder, "cpu", threads=1)
    lessons = label(teacher, [Sentence("甲乙丙", 0), Sentence("丁戊", 0)], ["fine"], [])
    lessons.targets[:, 0] = lessons.tokens
    tokens, targets = next(batches([lessons], [1], 40, reach=2, seed=0))
    taught = ~np.isnan(targets[:, 0])
    assert taught.sum() >= 40
    assert (tokens[1:][taught] == targets[taught, 0]).all()
    assert not {CLS, SEP} & set(tokens[1:][taught].tolist())
