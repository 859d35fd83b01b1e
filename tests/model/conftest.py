import pytest

from zhtag import Tagger


@pytest.fixture(scope="session", params=["edge_folder", "tiny_folder"], ids=["edges", "transformer"])
def tiny(request):
    """The promises hold for both ways of cutting words."""
    return Tagger.load(request.getfixturevalue(request.param), "cpu", threads=1)
