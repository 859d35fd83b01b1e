"""`zhtag teach`."""

import argparse
import math
import time
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from zhtag.cli.options import Commands, add_command, add_device, add_encoding, add_threads
from zhtag.errors import FileError, InputError
from zhtag.model.names import BASE
from zhtag.tagger import Tagger
from zhtag_export.corpora.reader import check_labelled, file_lines, read_corpus
from zhtag_export.data.teaching import filling_rounds, rounds, shuffled_sentences
from zhtag_export.evaluation.scoring import head_kind

_STUDENT, _SHARE = "fast", 0.25


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "teach", "label the sentences that a model is unsure of with another", _teach
    )
    parser.add_argument("texts", type=Path, nargs="+", metavar="FILE", help="plain text, a passage a line")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="JSON Lines, to add to")
    parser.add_argument("--teacher", default=BASE, metavar="NAME|DIR", help=f"labels (default: {BASE})")
    parser.add_argument(
        "--student", default=_STUDENT, metavar="NAME|DIR", help=f"chooses (default: {_STUDENT})"
    )
    parser.add_argument("--task", default="ner", help="an entity head of both (default: ner)")
    parser.add_argument(
        "--share", type=float, default=_SHARE, help=f"of the sentences to label (default: {_SHARE})"
    )
    parser.add_argument(
        "--fill", action="store_true", help="the files mark some of their entities: add the rest to them all"
    )
    parser.add_argument("--minutes", type=float, default=math.inf, help="time budget")
    add_encoding(parser)
    add_device(parser)
    add_threads(parser)


def _labelled_already(out: Path) -> set[str]:
    if not out.exists() or not out.stat().st_size:
        return set()
    done = {sentence.text for sentence in read_corpus(out, "jsonl")}
    if not out.read_bytes().endswith(b"\n"):
        raise FileError(f"{out} does not end with a line break, so lines cannot be added to it")
    return done


def _load(model: str, options: argparse.Namespace) -> Tagger:
    tagger = Tagger.load(model, options.device, threads=options.threads)
    if head_kind(tagger.manifest, options.task) != "entities":
        raise InputError(f"--task {options.task} is no entity head")
    return tagger


def _labelling(options: argparse.Namespace, done: set[str]) -> tuple[Iterator[list[str]], int]:
    teacher, student = _load(options.teacher, options), _load(options.student, options)
    sentences = shuffled_sentences(
        line for file in options.texts for line in file_lines(file, options.encoding)
    )
    if not sentences:
        raise FileError(f"{options.texts[0]} holds no sentence of 6 to 200 characters")
    total = math.ceil(options.share * len(sentences))
    return rounds(teacher, student, options.task, sentences, options.share, done), total


def _filling(options: argparse.Namespace, done: set[str]) -> tuple[Iterator[list[str]], int]:
    if (options.student, options.share) != (_STUDENT, _SHARE):
        raise InputError("--student and --share have no effect with --fill, which labels every sentence")
    sentences = []
    for file in options.texts:
        marked = read_corpus(file, encoding=options.encoding)
        check_labelled(marked, "entities", options.task, file)
        sentences += marked
    total = len(done | {each.text for each in sentences})
    return filling_rounds(_load(options.teacher, options), options.task, sentences, done), total


def _teach(options: argparse.Namespace) -> None:
    if not 0 < options.share <= 1:
        raise InputError(f"--share is above 0 and at most 1, not {options.share}")
    if not options.minutes > 0:
        raise InputError(f"--minutes is above 0, not {options.minutes}")
    deadline = time.monotonic() + 60 * options.minutes
    done = _labelled_already(options.out)
    batches, total = (_filling if options.fill else _labelling)(options, done)
    added = 0
    with (
        options.out.open("ab", buffering=0) as out,
        tqdm(total=total, initial=len(done), disable=None) as bar,
    ):
        for lines in batches:
            out.write("".join(lines).encode())
            added += len(lines)
            bar.update(len(lines))
            if time.monotonic() > deadline:
                break
    print(f"Added {added} model-labelled sentences to {options.out}.")
