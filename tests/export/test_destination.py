import shutil
from pathlib import Path

import pytest

from zhtag import ModelError, Tagger
from zhtag_export.destination import claimed
from zhtag_export.training import results


@pytest.fixture
def train(zhtag, files, trained):
    command = f"train --task ner={files}/drugs.jsonl fine={files}/words.txt --base {trained} --steps 2"
    return lambda out, *more: zhtag(command, "--out", out, *more)


def listing(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("site", r"it holds config\.json"),
        ("noted", r"it holds checkpoint.notes\.txt"),
        ("file", "it is a file"),
        ("file/model", "cannot write --out"),
        ("link", "a link that leads nowhere"),
    ],
)
def test_a_bad_destination_is_refused_before_the_work_and_left_as_it_was(
    train, trained, tmp_path, caplog, out, cause
):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/manifest.json").write_text('{"name": "an app", "files": ["config.json"]}')
    (tmp_path / "site/config.json").write_text("mine")
    (shutil.copytree(trained, tmp_path / "noted") / "checkpoint/notes.txt").write_text("mine")
    (tmp_path / "file").write_text("mine")
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    before = listing(tmp_path)
    caplog.clear()
    with pytest.raises(SystemExit, match=cause):
        train(tmp_path / out)
    assert listing(tmp_path) == before and "samples" not in caplog.text


@pytest.mark.parametrize("part", ["", "checkpoint"])
def test_a_run_does_not_replace_its_base(train, trained, part):
    with pytest.raises(SystemExit, match="would replace the --base"):
        train(trained, "--base", trained / part)


def test_a_link_to_a_folder_stays_a_link_and_shares_its_claim(train, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with claimed(tmp_path / "real"), pytest.raises(SystemExit, match="another run is writing"):
        train(tmp_path / "link")
    train(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and list(Tagger.load(tmp_path / "real").manifest.heads) == [
        "ner",
        "fine",
    ]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link", "real"]


def test_a_failed_export_keeps_the_checkpoint_and_says_where(train, zhtag, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ModelError("no good")

    with (
        monkeypatch.context() as patch,
        pytest.raises(SystemExit, match=r"no good; .*m\.unfinished.checkpoint"),
    ):
        patch.setattr(results, "write_record", fail)
        train(tmp_path / "m")
    zhtag("export", tmp_path / "m.unfinished/checkpoint", "--out", tmp_path / "m")
    assert list(Tagger.load(tmp_path / "m").manifest.heads) == ["ner", "fine"]


def test_exporting_a_model_anew_keeps_its_checkpoint(trained, zhtag, tmp_path):
    model = shutil.copytree(trained, tmp_path / "m")
    before = listing(model / "checkpoint")
    zhtag("export", model / "checkpoint", "--out", model, "--name", "again")
    assert listing(model / "checkpoint") == before and Tagger.load(model).manifest.name == "again"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("file", ["state.new", "checkpoint/model.safetensors"])
def test_a_full_disk_gives_one_line(train, tmp_path, file):
    (tmp_path / "m.unfinished/checkpoint").mkdir(parents=True)
    (tmp_path / "m.unfinished" / file).symlink_to("/dev/full")
    with pytest.raises(SystemExit, match=r"^zhtag: .*(may be full|No space left).*$"):
        train(tmp_path / "m", "--save-seconds", 0)
