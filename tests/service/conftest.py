"""Some of these tests rest on a model's exact answers, so they name the model."""

import pytest

from servers import Server
from zhtag import Tagger


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load("fast", "cpu")


@pytest.fixture(scope="session")
def server():
    with Server(ZHTAG_MODEL="fast") as running:
        yield running
