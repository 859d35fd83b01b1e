import json

import pytest

from zhtag import InputError, Tagger
from zhtag_export.corpora.fetch import catalogue
from zhtag_export.recipes.effects import check_effects
from zhtag_export.recipes.files import bundled_recipes, recipe_fields
from zhtag_export.recipes.plan import Plan, checked


@pytest.mark.parametrize("name", bundled_recipes())
def test_bundled_recipes_are_valid_and_name_only_files_that_can_be_fetched(name):
    plan = checked(Plan, recipe_fields(name))
    check_effects(plan)
    files = [
        each.file
        for each in (*plan.sources, *(plan.lexicon.lists if plan.lexicon else ()))
        if not getattr(each, "optional", False)
    ]
    known = {*catalogue(), "jieba:", "taught.jsonl"}
    assert [
        each for each in files + plan.exclude if not {each.as_posix(), each.parent.as_posix()} & known
    ] == []


def test_the_open_recipe_reads_only_what_allows_commercial_use():
    plan, public = checked(Plan, recipe_fields("open")), catalogue()
    files = [each.file for each in (*plan.sources[1:], *plan.lexicon.lists) if each.file.parts[0] != "jieba:"]
    terms = {
        (public.get(file.as_posix()) or public[file.parent.as_posix()]).terms for file in files + plan.exclude
    }
    assert terms == {"Apache-2.0", "CC BY-SA 4.0", "MIT", "WTFPL"}
    assert plan.base == "google-bert/bert-base-chinese" and plan.distill is None
    assert (
        plan.sources[0].optional
        and plan.sources[0].file != checked(Plan, recipe_fields("fast")).sources[0].file
    )


def test_a_recipe_extends_another_and_starts_sources_from_presets(tmp_path):
    (tmp_path / "own.toml").write_text("""
        extends = "fast"
        epochs = 2
        weights.ner = 3
        lexicon.width = 64
        add_sources = [{ preset = "weibo", file = "own.txt" }]
    """)
    fast, own = (checked(Plan, recipe_fields(name)) for name in ("fast", f"{tmp_path}/own.toml"))
    assert (own.steps, own.epochs, own.weights) == (None, 2, fast.weights | {"ner": 3})
    assert own.lexicon == fast.lexicon.model_copy(update={"width": 64})
    assert own.sources[:-1] == fast.sources and own.sources[-1].relabel["ner"]["GPE.NAM"] == "LOC"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('extends = "own.toml"', "extends itself"),
        ('extends = "quick"', "no recipe quick"),
        ('sources = [{ preset = "msr" }]', "no preset msr; there are"),
        ("steps = 1\nepochs = 1", "give one"),
    ],
)
def test_a_faulty_recipe_is_refused(tmp_path, content, cause):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(InputError, match=cause):
        recipe_fields(f"{tmp_path}/own.toml")


@pytest.fixture
def recipes(files, tmp_path):
    (tmp_path / "words.txt").write_text("医生 开 了 药\n她 每天 服用\n请 放在 冰箱\n已经 卖完 了\n", "utf-8")
    (tmp_path / "one.txt").write_text("医生 开 了 药\n", "utf-8")
    (tmp_path / "two.txt").write_text("她 每天 服用\n", "utf-8")
    shared = f'epochs = 1\nexclude = ["{tmp_path}/one.txt"]\nsources = [{{ file = "{tmp_path}/words.txt", tasks = ["fine"] }}]\n'
    (tmp_path / "big.toml").write_text(f'base = "{files}/bert"\n{shared}')
    (tmp_path / "misspelt.toml").write_text('extends = "big.toml"\nweights.fien = 2')
    (tmp_path / "little.toml").write_text(
        f'{shared}[distill]\nteacher_recipe = "{tmp_path}/big.toml"\nlayers = 1\nwidth = 16'
    )
    return tmp_path


def test_steps_override_a_recipes_epochs(recipes, zhtag):
    zhtag("train", "--recipe", recipes / "big.toml", "--steps", 3, "--out", recipes / "m")
    assert json.loads((recipes / "m/training.json").read_text("utf-8"))["step"] == 3


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --recipe {0}/big.toml --text {0}/one.txt", "--text has no effect"),
        (
            "train --task fine={0}/words.txt --base {1}/bert --text {0}/one.txt",
            r"--text .*one\.txt has no effect",
        ),
        ("train --recipe {0}/misspelt.toml", r"weights\.fien has no effect"),
        ("train --recipe {0}/big.toml --steps 1 --epochs 1", "--steps, --epochs"),
        ("train --recipe {0}/big.toml --font a.ttf", "--font"),
        ("train --recipe {0}/big.toml --word-list a={0}/one.txt", "--word-list has no effect"),
        ("train --recipe {0}/big.toml --adapter --embeddings pinyin", "--embeddings"),
        ("train --recipe {0}/little.toml --base {1}/bert", "--base"),
        ("train --recipe {0}/little.toml --head crf", "--head"),
        ("train --recipe {0}/little.toml --minutes 1", "--minutes has no effect on the teacher"),
        ("distill --teacher t --text {0}/one.txt --student s --layers 2", "--layers"),
        ("distill --teacher t --text {0}/one.txt --words {0}/one.txt", "--words"),
        ("pretrain {0}/one.txt --masking wwm --vectors v.txt", "--vectors"),
        ("pretrain {0}/one.txt --masking char --steps 1 --epochs 1", "--steps, --epochs"),
        ("export {1}/bert --base {1}/bert", "--base has no effect"),
    ],
)
def test_an_option_without_effect_is_refused_by_name(recipes, files, zhtag, command, cause):
    with pytest.raises(SystemExit, match=cause):
        zhtag(*command.format(recipes, files).split(), "--out", recipes / "m")
    assert not list(recipes.glob("m*/"))


def test_a_head_may_have_the_name_of_anything_in_torch(files, zhtag, tmp_path):
    names = ["type", "training", "keys", "forward", "x", "x_scale"]
    tasks = [f"{name}={files}/drugs.jsonl" for name in names]
    options = "--head", "bilstm-crf", "--steps", 1, "--evaluations", 1, "--dev-size", 2
    zhtag("train", "--task", *tasks, "--base", files / "bert", *options, "--out", tmp_path / "m")
    assert list(Tagger.load(tmp_path / "m").manifest.heads) == names


@pytest.mark.parametrize("name", ["fast", "fast-taught", "base-adapter"])
def test_the_modern_recipes_exclude_every_test_set_that_is_scored(name):
    excluded = {file.as_posix() for file in checked(Plan, recipe_fields(name)).exclude}
    scored = {file for file in catalogue() if "test" in file} - {"modern/cnerta-test.json"}
    assert scored | {"clue.tgz/dev.json", "weiboNER_2nd_conll.dev"} <= excluded
