"""`zhtag eval`."""

import argparse
import json
import sys
from pathlib import Path

from zhtag.cli.options import Commands, add_command, add_model, add_threads, load_tagger
from zhtag_export.commands.options import add_reading
from zhtag_export.corpora.label_sets import nameable, warn_of_unknown
from zhtag_export.corpora.reader import check_labelled, check_types, read_corpus
from zhtag_export.corpora.sentence import relabelled
from zhtag_export.evaluation.report import as_text, read_vocabulary, report
from zhtag_export.evaluation.scoring import compare, head_kind


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", "score a model on a labelled file", _eval)
    parser.add_argument("file", type=Path, metavar="FILE", help="or a folder of brat's files")
    parser.add_argument("--task", required=True, help="fine, coarse, pos, ner, ner_fine or another head")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--worst", type=int, default=5, metavar="N", help="sentences to show (default: 5)")
    parser.add_argument(
        "--vocabulary", type=Path, metavar="FILE", help="word list or training file, for OOV recall"
    )
    parser.add_argument(
        "--relabel",
        action="extend",
        nargs="+",
        type=_relabelling,
        metavar="OLD=NEW",
        help="score only these entity types of the file, under the model's names for them",
    )
    add_reading(parser)
    add_model(parser)
    add_threads(parser)


def _relabelling(pair: str) -> tuple[str, str]:
    old, _, new = pair.partition("=")
    if not old or not new:
        raise argparse.ArgumentTypeError(f"expected OLD=NEW, such as GPE=LOC, not {pair!r}")
    return old, new


def _eval(options: argparse.Namespace) -> None:
    sentences = read_corpus(options.file, options.format, options.encoding)
    if labels := dict(options.relabel or ()):
        check_types(sentences, labels, options.file)
    tagger = load_tagger(options)
    kind = head_kind(tagger.manifest, options.task)
    check_labelled(sentences, kind, options.task, options.file)
    known = tagger.manifest.heads[options.task].types
    if labels and kind == "entities":
        labels = nameable(labels, known, sentences, options.file)
        sentences = [relabelled(sentence, labels) for sentence in sentences]
    warn_of_unknown(known, sentences, kind, options.file)
    vocabulary = options.vocabulary and read_vocabulary(options.vocabulary, kind, options.encoding)
    fields = report(compare(tagger, options.task, sentences), kind, vocabulary, max(options.worst, 0))
    if options.json:  # JSON is UTF-8, whatever the terminal's encoding.
        sys.stdout.buffer.write(json.dumps(fields, ensure_ascii=False).encode() + b"\n")
    else:
        encoding = sys.stdout.encoding or "utf-8"
        print(as_text(fields).encode(encoding, "backslashreplace").decode(encoding))
