import pytest

from zhtag import Tagger
from zhtag.cli.main import main


@pytest.fixture(scope="session")
def tiny_folder(edge_folder):
    """The commands are tested on the default architecture."""
    return edge_folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return Tagger.load(tiny_folder, "cpu", threads=1)


@pytest.fixture
def zhtag(tiny_folder, tmp_path, monkeypatch, capfdbinary):
    """Runs a command on the tiny model in a folder of these files, and gives its output."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        model = [] if command.startswith("restore") else ["--model", str(tiny_folder)]
        main([*command.split(), *model])
        return capfdbinary.readouterr().out.decode()

    return run
