"""`zhtag serve`."""

import argparse
import os

from pydantic import ValidationError

from zhtag.cli.options import Commands, add_command
from zhtag.errors import InputError
from zhtag.service.settings import Settings, flag, variable

# Options that may be repeated, and what parts the values in their variables.
_SEPARATORS = {"dictionary": os.pathsep, "cors_origin": ","}


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "run the HTTP service", _run)
    parser.epilog = "Each option is also an environment variable: --max-texts is ZHTAG_MAX_TEXTS."
    for name, field in Settings.model_fields.items():
        default = f" (default: {field.default})" if field.default else ""
        action = "append" if name in _SEPARATORS else "store_true" if field.annotation is bool else "store"
        parser.add_argument(flag(name), action=action, default=None, help=f"{field.description}{default}")


def read_settings(options: argparse.Namespace) -> Settings:
    values = {}
    for name in Settings.model_fields:
        if (value := getattr(options, name)) is not None:
            values[name] = value
        elif value := os.environ.get(variable(name)):
            values[name] = value.split(_SEPARATORS[name]) if name in _SEPARATORS else value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{flag(name)} ({variable(name)}): {cause}") from None


def _run(options: argparse.Namespace) -> None:
    settings = read_settings(options)
    from zhtag.service.server import serve  # FastAPI is slow to import, and the other commands need none.

    serve(settings)
