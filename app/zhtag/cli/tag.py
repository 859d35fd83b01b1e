"""`zhtag segment` and `zhtag ner`: one line out for each line in."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import orjson
from tqdm import tqdm

from zhtag.cli.chunks import chunks
from zhtag.cli.options import Commands, add_command, add_model, add_tagging, load_tagger, read_dictionaries
from zhtag.model.query import Query
from zhtag.model.results import Result, Segmentation, json_fields
from zhtag.text.files import decoded_lines, read_lines


def register(commands: Commands) -> None:
    segment = add_command(commands, "segment", "cut the lines of files into words", _run)
    segment.add_argument("--granularity", default="fine", help="fine (default), coarse or search")
    segment.add_argument("--pos", action="store_true", help="add parts of speech, as word/pos")
    segment.add_argument("--json", action="store_true", help="write JSON Lines, with offsets")
    segment.set_defaults(schema=None, min_score=0)

    ner = add_command(commands, "ner", "find the entities in the lines of files, as JSON Lines", _run)
    ner.add_argument("--schema", default="ner", help="ner (default), ner_fine or another entities head")
    ner.add_argument("--min-score", type=float, default=0, help="drop entities that score less")
    ner.set_defaults(granularity=None, pos=False, json=True)

    for parser in (segment, ner):
        parser.add_argument(
            "files", nargs="*", type=Path, metavar="FILE", help="default, or -: standard input"
        )
        parser.add_argument("--tags", action="store_true", help="add each character's tag; implies JSON")
        add_tagging(parser)
        add_model(parser)


def _lines(files: list[Path], encoding: str) -> Iterator[str]:
    for path in files or [Path("-")]:
        if path == Path("-"):
            # Not sys.stdin, whose lock a waiting reader would hold against the interpreter's exit.
            stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
            yield from decoded_lines(stream, "standard input", encoding)
        else:
            yield from read_lines(path, encoding)


def _plain(result: Result) -> bytes:
    assert isinstance(result, Segmentation)
    words = result.words if result.pos is None else map("/".join, zip(result.words, result.pos, strict=True))
    return " ".join(words).encode()


def _json(result: Result) -> bytes:
    return orjson.dumps(json_fields(result))


def _run(options: argparse.Namespace) -> None:
    tagger = load_tagger(options)
    query = Query(
        options.granularity,
        options.schema,
        options.pos,
        options.tags,
        options.min_score,
        options.offsets,
        read_dictionaries(options),
        options.dictionary_mode,
    )
    query.heads(tagger.manifest)  # A wrong option fails now, not when the first line comes.
    render = _json if options.json or options.tags else _plain
    # A bar among the results would garble both.
    with tqdm(unit=" lines", disable=sys.stdout.isatty() or not sys.stderr.isatty()) as progress:
        for lines in chunks(_lines(options.files, options.encoding), 16 * tagger.session.batch_tokens):
            sys.stdout.buffer.write(b"".join(render(result) + b"\n" for result in tagger.run(lines, query)))
            sys.stdout.buffer.flush()
            progress.update(len(lines))
