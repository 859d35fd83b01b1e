"""`zhtag serve`. Only this command imports pydantic and FastAPI, which are slow to load."""

import argparse
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_origin

from zhtag.cli.options import Commands
from zhtag.errors import InputError

if TYPE_CHECKING:
    from zhtag.service.settings import Settings

_SUMMARY = "run the HTTP service"


def register(commands: Commands) -> None:
    # Here `-` starts no flag, so that all of them, and --help, are left for `read_settings`.
    parser = commands.add_parser("serve", help=_SUMMARY, add_help=False, prefix_chars="+")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    parser.set_defaults(run=_run)


def read_settings(flags: Sequence[str]) -> "Settings":
    """From these flags, and else from the environment."""
    from pydantic import ValidationError

    from zhtag.service.settings import Settings, flag, variable

    parser = argparse.ArgumentParser(
        prog="zhtag serve",
        description=_SUMMARY,
        epilog="Each option is also an environment variable: --max-texts is ZHTAG_MAX_TEXTS.",
        argument_default=argparse.SUPPRESS,
    )
    for name, field in Settings.model_fields.items():
        default = f" (default: {field.default})" if field.default else ""
        parser.add_argument(
            flag(name), action=_action(field.annotation), help=f"{field.description}{default}"
        )
    try:
        return Settings(**vars(parser.parse_args(flags)))
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"{flag(name)} ({variable(name)}): {cause}") from None


def _action(kind: object) -> str:
    if get_origin(kind) is list:
        return "append"
    return "store_true" if kind is bool else "store"


def _run(options: argparse.Namespace) -> None:
    settings = read_settings(options.flags)
    # prometheus_client looks for these when it is imported. A folder that outlasts the service would keep
    # the gauges of earlier runs, so several workers get a new one, and a lone worker gets none.
    for name in ("PROMETHEUS_MULTIPROC_DIR", "prometheus_multiproc_dir"):
        os.environ.pop(name, None)
    from zhtag.service.server import serve

    serve(settings)
