import codecs

import pytest

from servers import wait_for
from zhtag.service.engine import reloading
from zhtag.service.engine.metrics import Metrics


@pytest.fixture
def watched(tmp_path, monkeypatch):
    """Of a.txt, with two entries, and b.txt, which has always been empty."""
    monkeypatch.setattr(reloading, "_POLL_SECONDS", 0.01)
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    paths[0].write_text("甲\n乙\n", "utf-8")
    paths[1].touch()
    dictionary = reloading.WatchedDictionary(paths, "utf-8", Metrics())
    dictionary.start()
    yield dictionary
    dictionary.stop()


@pytest.mark.parametrize("left", [b"", codecs.BOM_UTF8])
def test_a_file_caught_empty_replaces_nothing(watched, tmp_path, caplog, left):
    (tmp_path / "a.txt").write_bytes(left)
    wait_for(lambda: "a.txt is empty" in caplog.text)
    assert len(watched.current) == 2
    (tmp_path / "a.txt").write_text("甲\n乙\n丙\n", "utf-8")
    wait_for(lambda: len(watched.current) == 3)


def test_a_save_that_begins_during_a_reload_replaces_nothing(watched, tmp_path, caplog, monkeypatch):
    load = reloading.load_dictionary

    def emptied_first(*paths, **options):
        paths[0].write_bytes(b"")
        return load(*paths, **options)

    monkeypatch.setattr(reloading, "load_dictionary", emptied_first)
    (tmp_path / "b.txt").write_text("丙\n", "utf-8")
    wait_for(lambda: "changed while it was read" in caplog.text)
    assert len(watched.current) == 2
