import asyncio
import importlib
import pickle
import sys

import pytest

from zhtag.moved import keep_old_paths
from zhtag.service.engine.refusals import Refusal
from zhtag.service.watch import Watch

RELEASED = {
    "app": "create_app",
    "batcher": "FAILURES_BEFORE_UNREADY Batcher",
    "core": "Service",
    "draining": "drain_on_signals",
    "grouping": "Grouper",
    "hf": "Strings HfParameters HfRequest HfEntity add_hf",
    "metrics": "SHARED_FOLDER Metrics forget_dead_workers RequestMetrics",
    "operations": "add_operations",
    "priority": "give_way",
    "refusals": "STATUSES Refusal over_limit refuse",
    "reloading": "WatchedDictionary",
    "schemas": "EXAMPLE Label EntryText Strict DictionaryEntry AnyEntry TextRequest SegmentRequest EntityRequest "
    "NerRequest AnalyzeRequest Results ErrorDetail ErrorReply Health HeadInfo Info",
    "server": "COLLECT_EVERY worker_app run_service serve",
    "settings": "Settings flag variable",
    "tagging": "add_tagging_route json_reply add_tagging",
    "transport": "check_key TaggingRoute Shortcut",
    "watch": "hung_up Watch",
}


@pytest.mark.parametrize("name", RELEASED)
def test_the_services_released_names_import(name):
    assert set(RELEASED[name].split()) <= set(vars(importlib.import_module(f"zhtag.service.{name}")))


@pytest.mark.parametrize(("deadline", "code"), [(0, "deadline_exceeded"), (60, "hung_up")])
def test_the_released_watch_still_ends_its_block(deadline, code):
    async def wait_for_ever():
        with Watch(lambda: asyncio.sleep(0 if deadline else 60), deadline) as watch:
            watch.may_listen()
            await asyncio.Event().wait()

    with pytest.raises(Refusal) as raised:
        asyncio.run(wait_for_ever())
    assert raised.value.code == code


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "shop/new").mkdir(parents=True)
    (tmp_path / "shop/new/till.py").write_text("class Till: ...\nKIND = 'till'\n")
    (tmp_path / "shop/new/shelf.py").write_text("class Shelf: ...\nKIND = 'shelf'\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    keep_old_paths({"shop.till": "shop.new.till", "shop.both": ("shop.new.till", "shop.new.shelf")})
    yield importlib.import_module("shop")
    for name in [name for name in sys.modules if name.partition(".")[0] == "shop"]:
        del sys.modules[name]


def test_an_old_path_is_the_new_module_and_loads_it_only_when_asked(package):
    assert "shop.new.till" not in sys.modules
    old = importlib.import_module("shop.till")
    assert old is package.till is sys.modules["shop.new.till"]
    assert old.__spec__.name == "shop.new.till"
    assert pickle.loads(b"cshop.till\nTill\n.") is old.Till
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("shop.other")


def test_a_split_module_holds_the_names_of_its_parts(package):
    both = importlib.import_module("shop.both")
    assert (both.Till, both.Shelf, both.KIND) == (package.new.till.Till, package.new.shelf.Shelf, "till")
