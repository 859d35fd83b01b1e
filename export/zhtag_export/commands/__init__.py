"""The commands that this package adds to `zhtag`. Training libraries load only when one needs them."""

from zhtag.cli.options import Commands
from zhtag_export.commands import evaluate, export, fetch, pretrain, teach, train


def register(commands: Commands) -> None:
    for module in (export, evaluate, train, teach, pretrain, fetch):
        module.register(commands)
