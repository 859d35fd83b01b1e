"""For `make gpu-dry`. Its files are named dry_*, so that the default test command passes them by."""

import os
import subprocess
import sys
from collections import namedtuple
from dataclasses import replace

import pytest

import tiny
from gpu.stand_in import build
from zhtag.model.manifest import Mix
from zhtag_export.convert.folder import export
from zhtag_export.convert.join import join

Event = namedtuple("Event", "process device kind size")


class StandIn:
    def __init__(self, variables, folder):
        self._trace, self._error = folder / "trace", folder / "error"
        self.variables = variables | {"STAND_IN_TRACE": str(self._trace), "STAND_IN_ERROR": str(self._error)}

    def python(self, *arguments, given="", **variables):
        command, variables = [sys.executable, *map(str, arguments)], os.environ | self.variables | variables
        return subprocess.run(
            command, input=given, env=variables, capture_output=True, text=True, timeout=300
        )

    def fail_with(self, error):
        self._error.write_text(str(error))

    def events(self):
        lines = map(str.split, self._trace.read_text().splitlines())
        return [Event(int(process), int(device), kind, int(size)) for process, device, kind, size in lines]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("stand-in"))


@pytest.fixture
def cuda(built, tmp_path):
    return StandIn(built, tmp_path)


def with_zero_heads(checkpoint):
    zeros = {name: 0 * each for name, each in checkpoint.tensors.items() if name.startswith("heads.")}
    return replace(checkpoint, tensors=checkpoint.tensors | zeros)


@pytest.fixture(scope="session")
def zero_folder(tmp_path_factory):
    """A joined model whose logits are all zero. The stand-in gets that right, and passes the start-up check."""
    path = tmp_path_factory.mktemp("zero") / "model"
    export(with_zero_heads(tiny.tiny_checkpoint()), path)
    join(path, with_zero_heads(tiny.tiny_lexicon_checkpoint()), {"ner": Mix(lexicon_share=0.5)})
    return path
