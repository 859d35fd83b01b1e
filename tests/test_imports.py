"""The package imports its parts late, which a user should never notice."""

import inspect

import pytest

import zhtag
from zhtag import tasks
from zhtag.tagger import TASKS


@pytest.mark.parametrize("package", [zhtag, tasks])
def test_every_listed_name_is_there(package):
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
    assert not hasattr(package, "Nothing")


def test_names_are_offered_for_completion():
    assert set(zhtag.__all__) <= set(dir(zhtag))


def test_every_task_is_a_documented_method():
    assert sorted(task.__name__ for task in TASKS) == tasks.__all__
    for task in TASKS:
        assert inspect.getdoc(getattr(zhtag.Tagger, task.name)).startswith(inspect.getdoc(task))
