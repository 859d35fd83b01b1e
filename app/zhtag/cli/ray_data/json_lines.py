"""JSON Lines, whose rows travel as the lines that they are.

Ray's own reader and writer would guess a type for each field, and so change dates, zones and long numbers.
"""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from ray.data.datasource import BlockBasedFileDatasink, FileBasedDatasource
from ray.data.datasource.partitioning import Partitioning, PartitionStyle, PathPartitionParser

from zhtag.cli.formats.columns import Columns
from zhtag.cli.formats.json_table import JsonTable, with_fields
from zhtag.cli.formats.rows import Row
from zhtag.cli.sources import Source
from zhtag.text.files import whole_lines, without_byte_order_mark

LINE, TEXT = "line", "text"  # The columns of a block, before the results'.

_BLOCK_ROWS = 10_000


class JsonLinesSource(FileBasedDatasource):
    def __init__(self, path: str, columns: Columns, encoding: str) -> None:
        super().__init__(path)
        self._columns, self._encoding = columns, encoding

    def _read_stream(self, file: Any, path: str) -> Iterator[pa.Table]:
        lines = whole_lines(io.BufferedReader(file), path, self._encoding, "")
        rows = JsonTable(self._columns).read(Source(Path(path), Path(path)), without_byte_order_mark(lines))
        # A folder such as lang=zh stands for a field of its rows, and the output has no such folders.
        from_folders = PathPartitionParser(Partitioning(PartitionStyle.HIVE))(path)
        while block := list(islice(rows, _BLOCK_ROWS)):
            yield pa.table(
                {
                    LINE: pa.array([_line(row, from_folders) for row in block], pa.large_string()),
                    TEXT: pa.array([row.texts[0] for row in block], pa.large_string()),
                }
            )


def _line(row: Row, from_folders: dict[str, str]) -> bytes:
    line, _ = row.written
    return with_fields(line, {name: value for name, value in from_folders.items() if name not in row.fields})


class JsonLinesSink(BlockBasedFileDatasink):
    def __init__(self, path: str) -> None:
        super().__init__(path, file_format="jsonl")

    def write_block_to_file(self, block: Any, file: Any) -> None:
        for results in block.to_arrow().drop_columns(TEXT).to_pylist():
            line = results.pop(LINE)
            for entity in results.get("entities") or ():
                if entity.get("value", "") is None:  # Arrow has a null where JSON has no key.
                    del entity["value"]
            file.write(with_fields(line, results) + b"\n")
