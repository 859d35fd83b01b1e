import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from servers import ROOT
from zhtag.model.folder import open_folder
from zhtag.service.settings import Settings, flag

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"]
EXAMPLES = [
    match for page in PAGES for match in re.findall(r"^\$ (.*)\n(.*)", page.read_text("utf-8"), re.MULTILINE)
]


def comparable(output):
    """A score's last digits differ between processors."""
    if not output.startswith(("{", "[{")):
        return output.strip()
    return json.loads(output, parse_float=lambda number: pytest.approx(float(number), abs=0.02))


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_show_real_output(server, command, shown):
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    command = command.replace("127.0.0.1:8000", server.url)
    output = subprocess.run(
        command, shell=True, env=variables, capture_output=True, check=True
    ).stdout.decode()
    assert (json.loads(output) if output.startswith(("{", "[{")) else output.strip()) == comparable(shown)


def test_the_python_examples_run():
    failed, tried = doctest.testfile(str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                assert anchor in anchors(path), (page, anchor)


def test_every_option_and_label_is_explained():
    options, labels = ((ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("deployment", "labels"))
    assert [name for name in Settings.model_fields if f"`{flag(name)}`" not in options] == []
    assert [
        each
        for head in open_folder().manifest.heads.values()
        for each in head.types
        if f"`{each}`" not in labels
    ] == []
