"""The records of JSON Lines or of a JSON array, each with its line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from zhtag_export.corpora.sentence import LineError

_BETWEEN = re.compile(r"[\s,\ufeff]*")


def json_records(lines: Sequence[str]) -> Iterator[tuple[int, Any]]:
    source = "\n".join(lines)
    decoder = json.JSONDecoder()
    at = counted = 0
    line, in_array = 1, False
    while (between := _BETWEEN.match(source, at)) and (at := between.end()) < len(source):
        line += source.count("\n", counted, at)
        counted = at
        bracket = "]" if in_array else "["
        if source[at] == bracket:
            at, in_array = at + 1, not in_array
            continue
        try:
            record, at = decoder.raw_decode(source, at)
        except json.JSONDecodeError as error:
            place = error.lineno if in_array else line
            raise LineError(
                place, f"expected one JSON object on each line, or an array: {error.msg}"
            ) from None
        except (RecursionError, ValueError) as error:
            raise LineError(line, f"cannot read this JSON: {error}") from None
        yield line, record
    if in_array:
        raise LineError(len(lines), "the JSON array is not closed; the file was cut short")
