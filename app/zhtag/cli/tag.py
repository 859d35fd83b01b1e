"""The commands that tag files."""

from zhtag.cli import analyze, ner, redact, segment
from zhtag.cli.options import Commands


def register(commands: Commands) -> None:
    for command in (segment, ner, analyze, redact):
        command.register(commands)
