"""Checks on a GPU that fp16 agrees with fp32, then measures each model beside PyTorch."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import gpu_speed
from texts import own_sentences, public
from zhtag import Tagger, ZhtagError
from zhtag.model.names import BASE, BUNDLED, base_path
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.scoring import compare, overall

AGREEMENT, F1_GAP = 99.8, 0.05
GOLD = {"fine": "pku_test_gold.utf8", "ner": "msra-ner-test.txt"}
REHEARSED = 12  # Sentences.

Gold = dict[str, list[Sentence]]


def all_tags(tagger: Tagger, texts: list[str]) -> list[str]:
    tags: list[str] = []
    for name, head in tagger.manifest.heads.items():
        if head.kind == "words":
            tags += [
                tag for each in tagger.segment(texts, granularity=name, tags=True) for tag in each.tags or ()
            ]
        elif head.kind == "entities":
            tags += [tag for each in tagger.ner(texts, schema=name, tags=True) for tag in each.tags or ()]
    return tags


def read_gold(given: Sequence[str]) -> Gold:
    if given:
        return {task: read_corpus(Path(file)) for task, _, file in (each.partition("=") for each in given)}
    try:
        return {task: public(file) for task, file in GOLD.items()}
    except ZhtagError as error:
        print(f"F1 IS NOT MEASURED: {error}. Set ZHTAG_CACHE, or give --gold.")
        return {}


def agrees(half: Tagger, texts: list[str], gold: Gold) -> bool:
    path, device = half.folder.path, half.session.device_name
    tags, expected = all_tags(half, texts), all_tags(Tagger.load(path, "cpu", precision="fp32"), texts)
    agreement = 100 * sum(a == b for a, b in zip(tags, expected, strict=True)) / len(tags)
    print(f"  {agreement:.3f}% of {len(tags):,} tags agree with fp32 on the CPU; {AGREEMENT}% must")
    passed, full = agreement >= AGREEMENT, Tagger.load(path, device, precision="fp32")
    for task, sentences in gold.items():
        if task in half.manifest.heads:
            low, high = (overall(compare(each, task, sentences)).f1 for each in (half, full))
            print(f"  {task} F1 on {len(sentences):,} sentences: {low:.3f} in fp16, {high:.3f} in fp32")
            passed &= abs(low - high) <= F1_GAP
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", action="append", help="may be repeated (default: the bundled ones, and base)")
    add("--text", type=Path, help="a sentence on each line (default: made-up ones)")
    add("--gold", action="append", default=[], metavar="TASK=FILE", help="default: PKU's and MSRA's tests")
    add("--characters", type=int, default=4_000_000, help="in each measurement of speed")
    add("--workers", default="1")
    add("--rehearse", action="store_true", help="run the fp16 graph on the CPU, briefly")
    options = parser.parse_args()
    texts = options.text.read_text("utf-8-sig").splitlines() if options.text else own_sentences()
    texts, gold = [text for text in texts if text.strip()][:2000], read_gold(options.gold)
    if not texts:
        parser.error(f"{options.text} holds no text")
    if options.rehearse:
        print("A rehearsal on the CPU: its speeds mean nothing.")
        texts, gold = texts[:REHEARSED], {task: each[:REHEARSED] for task, each in gold.items()}
    repeats = 1 if options.rehearse else max(options.characters // sum(map(len, texts)), 1)

    def load(model: str | Path) -> Tagger:
        tagger = Tagger.load(model, "cpu" if options.rehearse else "cuda", precision="fp16")
        print(f"{tagger.manifest.name}: {tagger.session.provider} is live, in fp16", flush=True)
        return tagger

    models = options.model or [*BUNDLED, *([BASE] if base_path().is_dir() else [])]
    failed = []
    for model in models:
        if not agrees(tagger := load(model), texts, gold):
            failed.append(model)
        gpu_speed.measure(tagger, texts, repeats, options.workers)
    if not options.model and BASE not in models:
        print(f"{BASE} IS NOT CHECKED until `zhtag export {BASE}` has made it. An untrained BERT is timed.")
        with tempfile.TemporaryDirectory() as folder:
            base = gpu_speed.write_untrained_base(Path(folder, "model"), options.rehearse)
            gpu_speed.measure(load(base), texts, repeats, options.workers)
    if failed:
        sys.exit(f"FAILED: fp16 is too far from fp32 for {', '.join(failed)}; F1 may differ by {F1_GAP}")
    print("passed")


if __name__ == "__main__":
    try:
        main()
    except ZhtagError as error:
        sys.exit(f"FAILED: {error}")
