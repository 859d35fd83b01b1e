import logging

import pytest

import drugs
from tiny import write_bert
from zhtag.cli.main import main
from zhtag_export.training.loop import Trainer


@pytest.fixture(autouse=True)
def progress_is_logged(caplog):
    caplog.set_level(logging.INFO, "zhtag")


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    drugs.write_entities(folder / "drugs.jsonl")
    drugs.write_words(folder / "words.txt")
    drugs.write_text(folder / "raw.txt")
    write_bert(folder / "bert", drugs.CHARACTERS.replace(" ", ""))
    return folder


@pytest.fixture(scope="session")
def zhtag():
    """Runs a command. A string may hold several arguments, with spaces between them."""

    def run(*arguments):
        main([word for each in arguments for word in (each.split() if type(each) is str else [str(each)])])

    return run


@pytest.fixture(scope="session")
def lexicon_command(files):
    """Trains the default architecture from nothing, with a head for entities and one for words."""
    (files / "names.txt").write_text("林林片\n西西片\n", "utf-8")
    (files / "common.txt").write_text("每天\n服用\n", "utf-8")
    (files / "own.toml").write_text(f"""
        base = "{files}/bert"
        steps = 60
        batch_tokens = 256
        swapped_names = 0.2
        auxiliary = ["helper"]
        sources = [{{ file = "{files}/drugs.jsonl", tasks = ["ner", "helper"] }}]
        [lexicon]
        width = 32
        character_width = 8
        least_score = 0.4
        lists = [{{ kind = "drugs", file = "{files}/names.txt", names = ["DRUG"] }}]
    """)
    return (
        f"train --recipe {files}/own.toml --task fine={files}/words.txt --word-list common={files}/common.txt"
    )


@pytest.fixture(scope="session")
def trained(files, zhtag, lexicon_command):
    zhtag(lexicon_command, "--out", files / "trained")
    return files / "trained"


@pytest.fixture(scope="session")
def trained_bert(files, zhtag):
    tasks = f"--task ner={files}/drugs.jsonl fine={files}/words.txt"
    zhtag(f"train {tasks} --base {files}/bert --learning-rate 3e-3 --steps 200 --out {files}/trained-bert")
    return files / "trained-bert"


@pytest.fixture
def interrupted(zhtag, monkeypatch, caplog):
    """Runs a command as far as a step, where it saves its state and is stopped."""

    def run(*arguments, step):
        def save_and_stop(trainer, save=Trainer._save):
            if trainer.history.step == step:
                save(trainer)
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
            patch.setattr(Trainer, "_save", save_and_stop)
            zhtag(*arguments, "--save-seconds", 0)
        caplog.clear()

    return run
