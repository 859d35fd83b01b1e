from importlib import import_module

from servers import ROOT


def test_every_released_function_and_class_imports_from_its_released_path():
    lines = [line.split() for line in (ROOT / "tests/data/released.txt").read_text().splitlines()]
    modules = {module: import_module(module) for module, *_ in lines}
    assert [
        (path, name) for path, *names in lines for name in names if not hasattr(modules[path], name)
    ] == []
