import pytest

import drugs
from tiny import write_bert
from zhtag.cli.main import main
from zhtag_export.training.loop import Trainer


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    drugs.write_entities(folder / "drugs.jsonl")
    drugs.write_words(folder / "words.txt")
    write_bert(folder / "bert", drugs.CHARACTERS.replace(" ", ""))
    return folder


@pytest.fixture(scope="session")
def zhtag():
    return lambda *arguments: main(list(map(str, arguments)))


@pytest.fixture(scope="session")
def trained(files, zhtag):
    tasks = f"ner={files}/drugs.jsonl", f"fine={files}/words.txt"
    zhtag(
        "train",
        "--task",
        *tasks,
        "--base",
        files / "bert",
        "--out",
        files / "trained",
        "--learning-rate",
        3e-3,
        "--steps",
        300,
    )
    return files / "trained"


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
