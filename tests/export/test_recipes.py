import json

import pytest

from zhtag import InputError, Tagger
from zhtag.model.folder import digest
from zhtag_export.corpora.fetch import PublicFile, catalogue
from zhtag_export.corpora.reader import TASK_KINDS
from zhtag_export.recipes import locating
from zhtag_export.recipes.effects import check_effects
from zhtag_export.recipes.files import bundled_recipes, recipe_fields
from zhtag_export.recipes.plan import Plan, checked


@pytest.mark.parametrize("name", bundled_recipes())
def test_bundled_recipes_are_valid_and_name_only_files_that_can_be_fetched(name):
    plan = checked(Plan, recipe_fields(name))
    check_effects(plan)
    files = [
        each.file
        for each in (*plan.sources, *plan.name_lists, *(plan.lexicon.lists if plan.lexicon else ()))
        if not each.optional and not each.file.is_file()
    ]
    known = {*catalogue(), "jieba:", "taught.jsonl", "open-taught.jsonl", "lac-fine.txt", "lac-coarse.txt"}
    assert [
        each for each in files + plan.exclude if not {each.as_posix(), each.parent.as_posix()} & known
    ] == []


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


@pytest.mark.parametrize("name", ["bert-full", "small"])
def test_the_recipes_for_a_gpu_teach_five_heads_and_exclude_the_test_sets(name):
    plan = checked(Plan, recipe_fields(name))
    assert {task for source in plan.sources for task in source.tasks} == set(TASK_KINDS)
    tests = {file for file in catalogue() if "test" in file and "/" not in file}
    assert tests <= {file.name for file in plan.exclude}


def test_format_and_encoding_are_for_the_users_files_and_not_for_public_ones(
    files, zhtag, tmp_path, monkeypatch, caplog
):
    public = {
        "public.txt": "医 O\n生 O\n布 B-DRUG\n片 I-DRUG\n",
        "public-test.txt": "请 放在 冰箱\n",
        "list.txt": "服用",
    }
    (tmp_path / "cache").mkdir()
    for name, content in public.items():
        (tmp_path / "cache" / name).write_text(content, "utf-8")
    listed = {name: PublicFile(name, "", digest(tmp_path / "cache" / name), "us", "MIT") for name in public}
    monkeypatch.setattr(locating, "catalogue", lambda _: listed)
    monkeypatch.chdir(tmp_path)
    # Without --format, nothing would tell that these lines are words.
    (tmp_path / "public.txt").write_text("医生 a1\n服用 c2\n请 放在 冰箱\n", "gbk")
    (tmp_path / "test.txt").write_text("服用 c2\n", "gbk")
    (tmp_path / "r.toml").write_text(f"""
        base = "{files}/bert"
        exclude = ["public-test.txt"]
        sources = [{{ file = "public.txt", tasks = ["ner"] }}]
        swapped_names = 0.1
        names = "names.txt"
        [lexicon]
        width = 8
        character_width = 4
        lists = [{{ kind = "drugs", file = "list.txt", names = ["DRUG"] }}]
    """)
    own = "--task fine=public.txt --exclude test.txt --format words --encoding gbk"
    zhtag(f"train --recipe r.toml {own} --cache cache --steps 1 --out m")
    assert f"{tmp_path}/public.txt: removed 2 test sentences of 3" in caplog.text
    assert list(Tagger.load("m").manifest.heads) == ["ner", "fine"]
