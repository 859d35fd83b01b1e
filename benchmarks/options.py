"""Trains each head, embedding and masking option on Weibo with three seeds, and prints a table.

Every run starts from the first three layers of bert-base-chinese, and keeps its last weights, so the dev set
that is scored chooses nothing. Finished runs are kept in --out, and a second start goes on from them.
"""

import argparse
import json
import random
import shutil
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import torch
from pypinyin import Style, lazy_pinyin

from bench import timed
from zhtag import Tagger
from zhtag.model.names import default_cache
from zhtag_export.corpora.fetch import catalogue, fetch
from zhtag_export.corpora.reader import read_corpus
from zhtag_export.corpora.sentence import Sentence
from zhtag_export.data.reading import read_data
from zhtag_export.evaluation.scoring import compare, overall
from zhtag_export.recipes.effects import BERT
from zhtag_export.recipes.plan import Plan, Pretraining, checked
from zhtag_export.training import run
from zhtag_export.training.pretrain.objective import pretrain
from zhtag_export.training.workplace import Workplace, choose_device

BASE = {"base": BERT, "base_layers": 3}
OPTIONS: dict[str, dict[str, object]] = {
    "softmax": {},
    "crf": {"head": "crf"},
    "bilstm-crf": {"head": "bilstm-crf"},
    "glyph-pinyin": {"embeddings": ["glyph", "pinyin"]},
    "char": {},
    "wwm": {},
    "mac": {},
}
MASKINGS = ("char", "wwm", "mac")
SEEDS = (0, 1, 2)


def with_homophones(sentences: list[Sentence], training: list[Sentence], rate: float = 0.1) -> list[Sentence]:
    """Characters swapped for others of the same toned reading, commoner ones more often."""
    counts = Counter(character for each in training for character in each.text if "一" <= character <= "鿿")
    by_sound = defaultdict(list)
    for character in counts:
        by_sound[lazy_pinyin(character, Style.TONE3)[0]].append(character)
    rng = random.Random(0)

    def swap(character: str) -> str:
        others = [each for each in by_sound[lazy_pinyin(character, Style.TONE3)[0]] if each != character]
        if others and rng.random() < rate:
            return rng.choices(others, [counts[each] for each in others])[0]
        return character

    return [replace(each, text="".join(map(swap, each.text))) for each in sentences]


def base_for(name: str, sentences: list[Sentence], out: Path, steps: int) -> dict[str, object]:
    """The fields of a plan that name its base, which is pre-trained first for a masking."""
    if name not in MASKINGS:
        return BASE
    if not (out / name).exists():
        out.mkdir(parents=True, exist_ok=True)
        (out / "raw.txt").write_text("".join(f"{each.text}\n" for each in sentences), "utf-8")
        fields = {"texts": [out / "raw.txt"], "masking": name, "steps": steps, "batch_tokens": 512}
        pretrain(checked(Pretraining, BASE | fields), Workplace(out / name, choose_device("auto"), 600))
    return {"base": str(out / name)}


def train_and_score(
    name: str, seed: int, out: Path, steps: int, train: Path, tests: list[list[Sentence]]
) -> None:
    model, base = out / f"{name}-{seed}", base_for(name, read_corpus(train), out, steps)
    schedule = {"steps": steps, "batch_tokens": 256, "learning_rate": 1e-4, "dropout": 0, "seed": seed}
    data = {"sources": [{"file": train, "tasks": ["ner"]}], "dev_size": 0}
    plan = checked(Plan, base | data | schedule | OPTIONS[name])
    run.train(plan, read_data(plan), Workplace(model, choose_device("auto"), 600))
    shutil.rmtree(model / "checkpoint")
    tagger = Tagger.load(model, threads=torch.get_num_threads())
    (model / "scores.json").write_text(
        json.dumps([overall(compare(tagger, "ner", each)).f1 for each in tests])
    )


def speeds(names: list[str], out: Path, texts: list[str]) -> dict[str, float]:
    """The models take turns, so that a noisy machine slows them alike."""
    taggers = {name: Tagger.load(out / f"{name}-{SEEDS[0]}") for name in names}
    rounds = [{name: timed(partial(tagger.ner, texts)) for name, tagger in taggers.items()} for _ in range(5)]
    return {name: sum(map(len, texts)) / statistics.median(each[name] for each in rounds) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/options"))
    parser.add_argument("--only", nargs="+", choices=OPTIONS, default=list(OPTIONS))
    parser.add_argument(
        "--steps", type=int, default=100, help="of 256 tokens; pre-training takes as many of 512"
    )
    options = parser.parse_args()
    train, dev = (
        fetch(catalogue()[f"weiboNER_2nd_conll.{part}"], default_cache()) for part in ("train", "dev")
    )
    clean = read_corpus(dev)
    tests = [clean, with_homophones(clean, read_corpus(train))]
    scores = defaultdict(list)
    for name, seed in product(options.only, SEEDS):
        record = options.out / f"{name}-{seed}/scores.json"
        if not record.exists():
            train_and_score(name, seed, options.out, options.steps, train, tests)
        scores[name].append(json.loads(record.read_text()))

    print("| Option | F1 | F1, 10% homophones | Characters/s |\n|---|--:|--:|--:|")
    for name, speed in speeds(options.only, options.out, [each.text for each in clean[:60]]).items():
        columns = zip(*scores[name], strict=True)
        cells = " | ".join(f"{statistics.mean(each):.1f} ± {statistics.stdev(each):.1f}" for each in columns)
        print(f"| {name} | {cells} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
