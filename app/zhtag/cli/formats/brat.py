"""A brat collection: for each document a .txt file and a .ann file, and one annotation.conf."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path

from zhtag.cli.formats.rows import Batches, Row
from zhtag.errors import FileError
from zhtag.tasks.results import Recognition, Result


def _type(label: str) -> str:
    return "_".join(label.split())  # A space ends brat's type.


def write_collection(batches: Batches, out: Path, labels: Iterable[str], by_row: bool) -> None:
    """A document for each file, or with `by_row` for each row of a table."""

    def name(tagged: tuple[Row, Result]) -> tuple[Path, Path]:
        row = tagged[0]
        stem = row.source.relative.with_suffix("")
        return row.source.path, stem.with_name(f"{stem.name}-{row.line:06}") if by_row else stem

    out.mkdir(parents=True, exist_ok=True)
    if not (settings := out / "annotation.conf").exists():
        types = "".join(f"{_type(label)}\n" for label in dict.fromkeys(labels))
        settings.write_text(f"[entities]\n{types}\n[relations]\n\n[events]\n\n[attributes]\n", "utf-8")
    texts = (tagged for tagged in chain.from_iterable(batches) if tagged[0].text or not by_row)
    for (_, stem), rows in groupby(texts, name):
        _write_document(out / stem, rows)


def _write_document(stem: Path, rows: Iterable[tuple[Row, Result]]) -> None:
    paths = Path(f"{stem}.txt"), Path(f"{stem}.ann")
    if taken := [path for path in paths if path.exists()]:
        raise FileError(f"{taken[0]} exists, and may hold someone's work; choose another --out")
    stem.parent.mkdir(parents=True, exist_ok=True)
    offset = count = 0
    with paths[0].open("xb") as text, paths[1].open("xb") as spans:
        for row, result in rows:
            assert row.text is not None and isinstance(result, Recognition)
            text.write(f"{row.text}\n".encode())
            for each in result.entities:
                count += 1
                place = f"{offset + each.start} {offset + each.end}"
                spans.write(f"T{count}\t{_type(each.label)} {place}\t{each.text}\n".encode())
            offset += len(row.text) + 1
