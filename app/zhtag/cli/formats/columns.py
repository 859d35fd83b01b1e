"""The columns that results add to a table."""

from collections.abc import Collection

from zhtag.errors import FileError
from zhtag.tasks.results import Redaction, Result, json_fields


def added_columns(result: Result, as_json: bool) -> dict[str, object]:
    """A redaction's entities hold the very data that was replaced, so they come only when asked for."""
    if not isinstance(result, Redaction):
        return json_fields(result)
    return {"redacted": result.text} | ({"entities": result.entities} if as_json else {})


def check_no_clash(present: Collection[str], added: Collection[str], place: str) -> None:
    if clashes := [name for name in added if name in present]:
        raise FileError(f"{place}: the table already has {clashes[0]!r}, which the results would replace")
