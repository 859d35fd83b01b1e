"""Running the code that a page of the docs shows."""

import re
from pathlib import Path


def run_guide(page, *headings, **names):
    """The names that the Python under these headings defines."""
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    for heading in headings:
        section = text.split(f"# {heading}\n")[1].split("\n## ")[0]
        blocks = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
        assert blocks, heading
        exec("\n".join(blocks), names)
    return names
