"""The corpora of today's names, the word lists, the frames, and what the bundled recipes read."""

import json
from collections import Counter

import pytest

from zhtag.errors import FileError
from zhtag_export.corpora.fetch import catalogue
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.data.lac_labels import Dictionary, Word, labelled_lines
from zhtag_export.data.open_text import open_sentences
from zhtag_export.data.word_lists import list_words
from zhtag_export.recipes.files import RECIPES, recipe_fields
from zhtag_export.recipes.plan import Plan, WordList, checked


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_text(text, "utf-8")
        return tmp_path / "file.txt"

    return save


def names(sentence):
    return [(sentence.text[start:end], label) for start, end, label in sentence.entities]


def test_cmner_is_read_without_its_ids(saved):
    posts = read_corpus(saved("WID:a1\n去\tO\n青\tB-LOC\n河\tI-LOC\n\nWID:b2\n好\tO\n"))
    assert [(each.text, names(each)) for each in posts] == [("去青河", [("青河", "LOC")]), ("好", [])]


def test_fewfc_gives_the_arguments_that_are_names_wherever_they_stand(saved):
    roles = {
        "蓝橙科技": "sub-org",
        "林舟": "obj-per",
        "星禾": "obj",
        "法院": "institution",
        "起诉": "trigger",
    }
    mentions = [{"word": word, "role": role} for word, role in roles.items()]
    record = {"content": "蓝橙科技向法院起诉林舟和星禾，蓝橙科技胜诉。", "events": [{"mentions": mentions}]}
    (sentence,) = read_corpus(saved(json.dumps(record)))
    assert names(sentence) == [("蓝橙科技", "ORG"), ("林舟", "PER"), ("星禾", "party"), ("蓝橙科技", "ORG")]
    with pytest.raises(FileError, match=r"file\.txt:2: expected"):
        read_corpus(saved(json.dumps(record) + '\n{"content": 1}'))


def test_finre_gives_each_sentence_once_with_all_its_companies_and_digits(saved):
    text = "蓝橙以<N>亿元向星禾收购蓝橙物流"
    (sentence,) = read_corpus(saved(f"蓝橙\t星禾\t交易\t{text}\n\n蓝橙物流\t星禾\tunknown\t{text}\n"))
    assert names(sentence) == [("蓝橙", "ORG"), ("星禾", "ORG"), ("蓝橙物流", "ORG")]
    assert sentence.text.removeprefix("蓝橙以").partition("亿")[0].isdecimal()


def test_frames_make_every_choice_and_leave_the_braces_of_json(saved):
    file = saved('# A comment\n@last_name 王 Le_Roy\n@name {last_name}{芳|}\n{"to": "{找{PER:name}|无}"}\n')
    people = ["王", "王芳", "Le Roy", "Le Roy芳"]
    wanted = {f'{{"to": "找{name}"}}': [(name, "PER")] for name in people} | {'{"to": "无"}': []}
    assert {each.text: names(each) for each in read_corpus(file)} == wanted
    assert read_corpus(file) == read_corpus(file)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("@a 甲\n{a}{b}", ":2: no line starts with @b"), ("@a {a}{a}\n{a}", ":2: this frame grows without end")],
)
def test_a_faulty_frame_is_named(saved, text, cause):
    with pytest.raises(FileError, match=cause):
        read_corpus(saved(text))


def test_the_bundled_frames_leave_no_slot_unfilled_and_have_sentences_without_names():
    sentences = read_corpus(RECIPES / "frames.txt")
    assert [each.text for each in sentences if "{" in each.text and '"' not in each.text] == []
    labels = Counter(label for each in sentences for _, label in names(each))
    assert labels.keys() == {"PER", "LOC", "ORG", "doubtful"} and any(not each.entities for each in sentences)
    assert all(name == name.strip() for each in sentences for name, _ in names(each))


def stock(name, aliases=(), kind="stock"):
    return ["1.SZ", "1", name, "", "", aliases, "CN", kind, True, 100]


STOCKS = [stock("*ST蓝橙"), stock("星禾Ａ", ["星禾物流"]), stock("鲸云-KY"), stock("CAI控股"), stock("BALL")]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (
            json.dumps([*STOCKS, stock("高息", kind="etf")]),
            {"format": "stocks"},
            "蓝橙 星禾 星禾物流 鲸云 CAI控股",
        ),
        (json.dumps(STOCKS), {"format": "stocks", "shortest": 3}, "星禾物流 CAI控股"),
        ("蓝橙邮政;邮局 Post\tbrands/post\ttw", {"format": "brands"}, "蓝橙邮政 邮局"),
        ('{"北京": {"all": ["星禾大学"]}}', {"format": "json-values"}, "星禾大学"),
        ("# ORG 注释\nORG 蓝橙 星禾\nPER 林舟", {"format": "names", "pos": ["ORG"]}, "蓝橙 星禾"),
    ],
)
def test_lists_of_organisations_give_bare_names(saved, text, options, words):
    assert list_words(WordList(file=saved(text), kind="any", **options), "utf-8") == words.split()


def test_only_an_optional_list_may_be_missing(tmp_path):
    assert list_words(WordList(file=tmp_path / "none", kind="any", optional=True), "utf-8") == []
    with pytest.raises(FileError):
        list_words(WordList(file=tmp_path / "none", kind="any"), "utf-8")


def test_lacs_words_become_two_files_that_can_be_trained_on(saved):
    dictionary = Dictionary(saved("没 d 90\n买 v 80\n北京 ns 70\n大学 nis 60 n 5\n"))
    found = "北京鲸云大学/ORG 2020年5月/TIME 没买/v 三本/m 星禾/nz +/"
    fine, coarse = labelled_lines([Word(*each.split("/")) for each in found.split()], dictionary)
    assert fine == "北京/ns 鲸云/nz 大学/n 2020年/t 5月/t 没/d 买/v 三/m 本/q 星禾/nz +/w"
    (sentence,) = read_corpus(saved(coarse))
    assert [sentence.text[start:end] for start, end, _ in sentence.words][1:5] == [
        "2020年5月",
        "没",
        "买",
        "三本",
    ]
    assert names(sentence) == [("北京鲸云大学", "ORG"), ("星禾", "doubtful")]


def test_the_open_text_is_simplified_and_holds_no_test_sentence():
    passages = ["我們去看電影。這一句話是留給測試集用的。", "我们去看电影。", "12345"]
    assert open_sentences(passages, ["这一句话是留给测试集用的"]) == ["我们去看电影。"]


@pytest.mark.parametrize("name", ["open", "open-lac", "open-teacher", "open-taught"])
def test_the_open_recipes_read_only_what_allows_commercial_use(name):
    plan, public = checked(Plan, recipe_fields(name)), catalogue()
    lists = plan.lexicon.lists if plan.lexicon else plan.name_lists
    files = [each.file for each in (*plan.sources, *lists)] + plan.exclude
    listed = {file: public.get(file.as_posix()) or public.get(file.parent.as_posix()) for file in files}
    terms = {each.terms for each in listed.values() if each}
    assert terms == {"Apache-2.0", "CC BY 4.0", "CC BY-SA 4.0", "MIT", "WTFPL"}
    others = {
        "open-text.txt",
        "open-taught.jsonl",
        "lac-fine.txt",
        "lac-coarse.txt",
        "frames.txt",
        "names.txt",
        "dict.txt",
        "brands.tsv",
    }
    assert {file.name for file, each in listed.items() if not each} <= others
    assert plan.base in ("google-bert/bert-base-chinese", "open") and plan.distill is None


@pytest.mark.parametrize(
    "name", ["fast", "fast-taught", "fast-distilled", "base-adapter-continued", "base-gpu"]
)
def test_the_research_recipes_exclude_every_test_set_that_is_scored(name):
    excluded = {file.as_posix() for file in checked(Plan, recipe_fields(name)).exclude}
    scored = {file for file in catalogue() if "test" in file and "cnerta" not in file and "fewfc" not in file}
    assert scored | {"clue.tgz/dev.json", "weiboNER_2nd_conll.dev"} <= excluded
