import pytest
from hypothesis import HealthCheck, settings

from servers import Server
from tiny import tiny_checkpoint
from tiny_edges import write_with_edges
from zhtag import Tagger
from zhtag_export.convert.folder import export

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load("fast", "cpu")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A real model with random weights: fast, and as wrong as the rules let it be."""
    path = tmp_path_factory.mktemp("tiny") / "model"
    export(tiny_checkpoint(), path)
    return path


@pytest.fixture(scope="session")
def edge_folder(tmp_path_factory):
    """The same, of the default architecture."""
    path = tmp_path_factory.mktemp("edges") / "model"
    write_with_edges(path)
    return path


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return Tagger.load(tiny_folder, "cpu", threads=1)


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
