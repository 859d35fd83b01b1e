"""`zhtag teach`."""

import argparse
import math
import time
from pathlib import Path

from tqdm import tqdm

from zhtag.cli.options import Commands, add_command, add_device, add_encoding, add_threads
from zhtag.errors import FileError, InputError
from zhtag.model.names import BASE
from zhtag.tagger import Tagger
from zhtag_export.corpora.reader import file_lines, read_corpus
from zhtag_export.data.teaching import rounds, shuffled_sentences
from zhtag_export.evaluation.scoring import head_kind


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "teach", "label the sentences that a model is unsure of with another", _teach
    )
    parser.add_argument("texts", type=Path, nargs="+", metavar="FILE", help="plain text, a passage a line")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="JSON Lines, to add to")
    parser.add_argument("--teacher", default=BASE, metavar="NAME|DIR", help=f"labels (default: {BASE})")
    parser.add_argument("--student", default="fast", metavar="NAME|DIR", help="chooses (default: fast)")
    parser.add_argument("--task", default="ner", help="an entity head of both (default: ner)")
    parser.add_argument("--share", type=float, default=0.25, help="of the sentences to label (default: 0.25)")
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


def _teach(options: argparse.Namespace) -> None:
    if not 0 < options.share <= 1:
        raise InputError(f"--share is above 0 and at most 1, not {options.share}")
    if not options.minutes > 0:
        raise InputError(f"--minutes is above 0, not {options.minutes}")
    deadline = time.monotonic() + 60 * options.minutes
    done = _labelled_already(options.out)
    teacher, student = (
        Tagger.load(model, options.device, threads=options.threads)
        for model in (options.teacher, options.student)
    )
    if any(head_kind(each.manifest, options.task) != "entities" for each in (teacher, student)):
        raise InputError(f"--task {options.task} is no entity head")
    sentences = shuffled_sentences(
        line for file in options.texts for line in file_lines(file, options.encoding)
    )
    if not sentences:
        raise FileError(f"{options.texts[0]} holds no sentence of 6 to 200 characters")
    added, total = 0, math.ceil(options.share * len(sentences))
    with (
        options.out.open("ab", buffering=0) as out,
        tqdm(total=total, initial=len(done), disable=None) as bar,
    ):
        for lines in rounds(teacher, student, options.task, sentences, options.share, done):
            out.write("".join(lines).encode())
            added += len(lines)
            bar.update(len(lines))
            if time.monotonic() > deadline:
                break
    print(f"Added {added} model-labelled sentences to {options.out}.")
