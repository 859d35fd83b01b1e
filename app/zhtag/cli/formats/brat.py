"""A brat collection: a .txt and a .ann file for each document, and the files that configure its types."""

import logging
from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path

from zhtag.cli.formats.rows import Answered, Batches
from zhtag.errors import FileError
from zhtag.text.brat_types import type_of
from zhtag.text.files import read_lines

# In visual.conf, a bar parts the names and angle brackets call a macro.
_SAFE_TO_SHOW = str.maketrans("|<>", "｜＜＞")

log = logging.getLogger("zhtag")


def write_collection(
    batches: Batches, out: Path, labels: Iterable[str], by_row: bool, project: Path | None = None
) -> None:
    """A document for each file, or with `by_row` for each row of a table.

    `project` is the collection that the texts come from, whose types are used where they fit.
    """
    own_types = (_shown_types(project) if project else {}) | _shown_types(out)
    types = {label: _type(label, own_types) for label in labels}
    out.mkdir(parents=True, exist_ok=True)
    _configure(out, types)

    def document(answered: Answered) -> tuple[Path, Path]:
        """The source tells apart two files whose documents would have one name."""
        row, _ = answered
        stem = row.source.relative.with_suffix("")
        return row.source.path, stem.with_name(f"{stem.name}-{row.line:06}") if by_row else stem

    rows: Iterable[Answered] = chain.from_iterable(batches)
    if by_row:
        rows = ((row, results) for row, results in rows if any(row.texts))
    for (_, stem), lines in groupby(rows, document):
        _write_document(out / stem, lines, types)


def _shown(label: str) -> str:
    return " ".join(label.split()).translate(_SAFE_TO_SHOW)


def _type(label: str, own_types: dict[str, str]) -> str:
    return label if type_of(label) == label else own_types.get(_shown(label), type_of(label))


def _shown_types(folder: Path) -> dict[str, str]:
    """For each name that the folder's visual.conf shows, its type."""
    path = folder / "visual.conf"
    types: dict[str, str] = {}
    section = ""
    for line in map(str.strip, read_lines(path) if path.exists() else ()):
        if line.startswith("["):
            section = line
        elif section == "[labels]" and not line.startswith("#"):
            brat_type, *names = map(str.strip, line.split("|"))
            types = dict.fromkeys(names, brat_type) | types
    return types


def _configure(out: Path, types: dict[str, str]) -> None:
    """Files that exist are someone's work, and stay as they are."""
    annotation, visual = out / "annotation.conf", out / "visual.conf"
    if not annotation.exists():
        listed = "".join(f"{brat_type}\n" for brat_type in dict.fromkeys(types.values()))
        annotation.write_text(f"[entities]\n{listed}\n[relations]\n\n[events]\n\n[attributes]\n", "utf-8")

    already_shown = _shown_types(out)
    names = [
        f"{brat_type} | {_shown(label)}\n"
        for label, brat_type in types.items()
        if brat_type != label and _shown(label) not in already_shown
    ]
    if names and visual.exists():
        log.warning("%s stays as it is; add these lines under its [labels]:\n%s", visual, "".join(names))
    elif names:
        drawing = "SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken\n"
        visual.write_text(f"[labels]\n{''.join(names)}\n[drawing]\n{drawing}", "utf-8")


def _write_document(stem: Path, lines: Iterable[Answered], types: dict[str, str]) -> None:
    text_path, spans_path = Path(f"{stem}.txt"), Path(f"{stem}.ann")
    for path in (text_path, spans_path):
        if path.exists():
            raise FileError(f"{path} exists, and may hold someone's work; choose another --out")
    stem.parent.mkdir(parents=True, exist_ok=True)
    offset = count = 0
    with text_path.open("xb") as text, spans_path.open("xb") as spans:
        for row, (result,) in lines:
            text.write(f"{row.text}\n".encode())
            for entity in result.entities:
                count += 1
                place = f"{offset + entity.start} {offset + entity.end}"
                spans.write(f"T{count}\t{types[entity.label]} {place}\t{entity.text}\n".encode())
            offset += len(row.text) + 1
