"""What users would run instead, on the same sentences."""

import logging
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import jieba
import onnxruntime
import rjieba
import torch
from zhtag.model.query import Query

from bench import Bench, megabytes, timed
from client import drive, request
from pipeline_server import classifier
from processes import Running
from report import Row, f1
from zhtag import load_dictionary
from zhtag_export.network.checkpoint import load_checkpoint


def _pipeline(bench: Bench) -> Row:
    script = Path(__file__).with_name("pipeline_server.py")
    device = bench.tagger.session.device
    # Sorting is not the pipeline's habit, but it is what a careful user would do.
    gold = sorted(bench.gold, key=lambda each: len(each.text))
    rows = []
    with Running(script, "--model", bench.tagger.folder.path, "--device", device) as server:
        drive(server.port, [request("/segment", {"texts": bench.texts[:16], "batch_size": 8})], 1)
        for size in (32, 128, 512) if device == "cuda" else (8, 32):
            load = drive(
                server.port,
                [request("/segment", {"texts": [each.text for each in gold], "batch_size": size})],
                1,
            )
            score = f1(gold, [each["spans"] for each in load.results()])
            name = f"transformers pipeline behind FastAPI, sorted batches of {size}"
            rows.append(Row(name, bench.characters / load.seconds, megabytes=megabytes(server), f1=score))
    return max(rows, key=lambda row: row.speed)


def _plain_export(bench: Bench) -> Row:
    model = classifier(load_checkpoint(bench.tagger.folder.path))
    batches = [
        batch.astype("int64") for batch in bench.batches(bench.texts, bench.tagger.session.batch_tokens)
    ]
    example = torch.tensor(batches[0])
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        axes = {name: {0: "rows", 1: "positions"} for name in ("ids", "mask")}
        inputs = example, (example > 0).long()
        torch.onnx.export(
            model, inputs, f"{folder}/m.onnx", input_names=list(axes), dynamic_axes=axes, dynamo=False
        )
        session = onnxruntime.InferenceSession(f"{folder}/m.onnx", providers=[bench.tagger.session.provider])
    feeds = [{"ids": batch, "mask": (batch > 0).astype("int64")} for batch in batches]
    session.run(None, feeds[0])
    return Row(
        "Plain torch.onnx.export, bare session",
        bench.characters / timed(lambda: [session.run(None, feed) for feed in feeds]),
    )


def _cutter(bench: Bench, name: str, cut: Callable[[str], list[str]]) -> Row:
    spans = [list(pairwise(accumulate(map(len, cut(text)), initial=0))) for text in bench.texts]
    seconds = min(timed(lambda: [cut(text) for text in bench.texts]) for _ in range(3))
    return Row(f"{name}, in process", bench.characters / seconds, f1=f1(bench.gold, spans))


def _on_the_same_weights(bench: Bench) -> None:
    report = bench.report
    slow = report.add(_pipeline(bench))
    for row in report.rows:
        if row.name.startswith("zhtag, lists"):
            report.find("Lists against the pipeline", f"{row.speed / slow.speed:.1f} times")
    report.add(_plain_export(bench))


def peers(bench: Bench) -> None:
    if bench.tagger.manifest.architecture == "transformer":
        _on_the_same_weights(bench)
    jieba.setLogLevel(logging.WARNING)
    bench.report.add(_cutter(bench, "jieba", jieba.lcut))
    bench.report.add(_cutter(bench, "rjieba", rjieba.cut))


def dictionary(bench: Bench) -> None:
    """The model's time is the same either way, and so noisy that only the rest is compared."""
    path = Path(jieba.__file__).with_name("dict.txt")
    words = load_dictionary(path)
    with bench.serve() as bare, bench.serve("--dictionary", path) as loaded:
        seconds = loaded.ready_seconds - bare.ready_seconds
    bench.report.find(f"Loading jieba's dictionary, {len(words):,} entries", f"{seconds:.1f} s")
    tagger, plain, matching = bench.tagger, Query("fine"), Query("fine", dictionaries=(words,))
    began = time.perf_counter()
    job = tagger.infer(bench.texts, plain)
    whole = time.perf_counter() - began
    without, with_it = (
        min(timed(partial(tagger.finish, job, query)) for _ in range(5)) for query in (plain, matching)
    )
    added = with_it - without
    cost = f"{added / whole:.1%} more time, or {added / bench.characters * 1e6:.1f} µs a character"
    bench.report.find("Tagging with that dictionary", cost)
