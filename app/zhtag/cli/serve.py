"""`zhtag serve`."""

import argparse
import os
from typing import get_origin

from pydantic import ValidationError

from zhtag.cli.options import Commands, add_command
from zhtag.errors import InputError
from zhtag.service.settings import Settings, flag, variable


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "run the HTTP service", _run)
    parser.epilog = "Each option is also an environment variable: --max-texts is ZHTAG_MAX_TEXTS."
    for name, field in Settings.model_fields.items():
        meaning = f"{field.description} (default: {field.default})" if field.default else field.description
        parser.add_argument(
            flag(name), action=_action(field.annotation), default=argparse.SUPPRESS, help=meaning
        )


def _action(kind: object) -> str:
    if get_origin(kind) is list:
        return "append"
    return "store_true" if kind is bool else "store"


def read_settings(options: argparse.Namespace) -> Settings:
    """`Settings` reads the variable of each flag that was not given."""
    given = {name: value for name, value in vars(options).items() if name in Settings.model_fields}
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{flag(name)} ({variable(name)}): {cause}") from None


def _run(options: argparse.Namespace) -> None:
    settings = read_settings(options)
    # prometheus_client looks for these when it is imported. A folder that outlasts the service would keep
    # the gauges of earlier runs, so several workers get a new one, and a lone worker gets none.
    for name in ("PROMETHEUS_MULTIPROC_DIR", "prometheus_multiproc_dir"):
        os.environ.pop(name, None)
    from zhtag.service.server import serve

    serve(settings)
