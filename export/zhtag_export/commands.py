"""The commands that this package adds to `zhtag`. Training libraries load only when one needs them."""

import argparse
import json
import logging
from importlib.util import find_spec
from pathlib import Path

from zhtag.cli.options import Commands, add_command, add_device, add_encoding, add_model, load_tagger
from zhtag.errors import ZhtagError
from zhtag_export.corpora.fetch import choose, default_cache, fetch
from zhtag_export.corpora.reader import FORMATS, check_labelled, check_types, read_corpus
from zhtag_export.corpora.sentence import relabelled
from zhtag_export.evaluate import as_text, read_vocabulary, report
from zhtag_export.scoring import compare, head_kind


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "turn a checkpoint into a model folder", _export)
    parser.add_argument("checkpoint", type=Path, metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--name", help="what /info calls the model (default: the folder's name)")

    parser = add_command(commands, "eval", "score a model on a labelled file", _eval)
    parser.add_argument("file", type=Path, metavar="FILE")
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
    _add_reading(parser)
    add_model(parser)

    parser = add_command(commands, "train", "fine-tune on labelled files, and export", _train)
    parser.add_argument(
        "--base", help="a BERT's hub name or folder, or a zhtag model (default: the bundled one)"
    )
    parser.add_argument("--freeze", type=int, metavar="N", help="leave the lowest N layers as they are")
    parser.add_argument("--head", choices=["softmax", "crf", "bilstm-crf"], help="default: softmax")
    parser.add_argument(
        "--embeddings", nargs="+", choices=["glyph", "pinyin"], help="to join to the characters'"
    )
    parser.add_argument(
        "--font", type=Path, action="extend", nargs="+", help="for glyphs (default: the system's)"
    )
    parser.add_argument("--teacher", type=Path, metavar="DIR", help="for a recipe that distils")
    _add_training(parser)

    parser = add_command(commands, "distill", "train a smaller model to answer as a teacher does", _train)
    parser.add_argument("--teacher", type=Path, required=True, metavar="DIR")
    parser.add_argument("--layers", type=int, help="of the student (default: 6)")
    parser.add_argument("--width", type=int, help="of the student (default: 384)")
    parser.add_argument("--student", type=Path, metavar="DIR", help="continue this model instead")
    parser.add_argument("--label-cache", type=Path, metavar="DIR", help="keep the teacher's labels here")
    parser.add_argument("--swapped-share", type=float, help="share of sentences with words swapped")
    parser.add_argument("--words", type=Path, metavar="FILE", help="dictionary with pos, of words to swap in")
    _add_training(parser)

    parser = add_command(commands, "pretrain", "adapt an encoder to raw text, for use as a --base", _pretrain)
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="a passage on each line")
    parser.add_argument("--masking", choices=["char", "wwm", "mac"], required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--base", help="as for train")
    parser.add_argument("--next-sentence", action="store_true", help="a blank line then ends a document")
    parser.add_argument("--dictionary", type=Path, action="append", metavar="FILE", help="for wwm and mac")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word2vec, for mac (default: trained)")
    _add_schedule(parser)
    add_encoding(parser)

    parser = add_command(commands, "fetch", "download the public corpora", _fetch)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    _add_cache(parser)


def _relabelling(pair: str) -> tuple[str, str]:
    old, _, new = pair.partition("=")
    if not old or not new:
        raise argparse.ArgumentTypeError(f"expected OLD=NEW, such as GPE=LOC, not {pair!r}")
    return old, new


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="of labelled files (default: recognised)")
    add_encoding(parser)


def _add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cache", type=Path, default=default_cache(), metavar="DIR", help="also ZHTAG_CACHE")
    parser.add_argument("--mirror", metavar="URL", help="stands in for raw.githubusercontent.com")


def _add_training(parser: argparse.ArgumentParser) -> None:
    def repeated(name: str, metavar: str, text: str, kind: type = str) -> None:
        parser.add_argument(
            name, action="extend", nargs="+", default=[], type=kind, metavar=metavar, help=text
        )

    repeated("--task", "TASK=FILE", "a head, and a labelled file for it")
    repeated("--dev", "TASK=FILE", "chooses the best weights (default: a tenth of each file)")
    repeated("--text", "FILE", "unlabelled text, a passage a line, to distil or rehearse on", Path)
    repeated("--exclude", "FILE", "labelled test files, whose sentences are removed from training", Path)
    parser.add_argument(
        "--recipe", metavar="NAME", help="base, small, compact, base-cpu, small-cpu or a .toml file"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="for a recipe, by default runs/NAME")
    parser.add_argument("--dev-size", type=int, metavar="N", help="most sentences held out of a file (500)")
    parser.add_argument("--evaluations", type=int, metavar="N", help="times to score the dev set (4)")
    _add_schedule(parser)
    _add_reading(parser)
    _add_cache(parser)


def _add_schedule(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--steps", type=int, help="instead of epochs")
    parser.add_argument("--minutes", type=float, help="time budget: the schedule shortens to fit")
    parser.add_argument("--batch-tokens", type=int)
    parser.add_argument("--learning-rate", type=float, help="the encoder's peak rate")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--save-seconds", type=float, default=120, help="between saves for resuming (120)")
    add_device(parser)


def _need_training_libraries() -> None:
    if missing := [name for name in ("torch", "transformers", "onnx", "safetensors") if not find_spec(name)]:
        raise ZhtagError(
            f"this command needs the `train` extra ({', '.join(missing)} not found): "
            "run pip install '.[train]' in zhtag's folder"
        )


def _show_progress() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("zhtag").setLevel(logging.INFO)
    logging.getLogger("zhtag.session").setLevel(logging.WARNING)


def _export(options: argparse.Namespace) -> None:
    _need_training_libraries()
    from zhtag_export.checkpoint import load_checkpoint
    from zhtag_export.convert import export

    errors = export(load_checkpoint(options.checkpoint), options.out, options.name)
    parity = ", ".join(f"{precision} {error:.2%}" for precision, error in errors.items())
    print(f"Wrote {options.out}. Its logits differ from transformers' by: {parity}.")


def _eval(options: argparse.Namespace) -> None:
    sentences = read_corpus(options.file, options.format, options.encoding)
    if labels := dict(options.relabel or ()):
        check_types(sentences, labels, options.file)
        sentences = [relabelled(sentence, labels) for sentence in sentences]
    tagger = load_tagger(options)
    kind = head_kind(tagger.manifest, options.task)
    check_labelled(sentences, kind, options.task, options.file)
    vocabulary = options.vocabulary and read_vocabulary(options.vocabulary, kind, options.encoding)
    fields = report(compare(tagger, options.task, sentences), kind, vocabulary, max(options.worst, 0))
    print(json.dumps(fields, ensure_ascii=False) if options.json else as_text(fields))


def _train(options: argparse.Namespace) -> None:
    _need_training_libraries()
    _show_progress()
    from zhtag_export.training.launch import launch

    out = launch(options)
    print(f"Wrote {out}. Serve it with: zhtag serve --model {out}")


def _pretrain(options: argparse.Namespace) -> None:
    _need_training_libraries()
    _show_progress()
    from zhtag_export.training.launch import launch_pretraining

    launch_pretraining(options)
    print(
        f"Wrote {options.out}. Train on it with: zhtag train --base {options.out} --task TASK=FILE --out DIR"
    )


def _fetch(options: argparse.Namespace) -> None:
    for file in choose(options.names, options.mirror):
        print(f"{file.name}: labelled by {file.credit}. {file.terms}.", flush=True)
        print(f"  {fetch(file, options.cache)}")
