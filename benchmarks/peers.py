"""A transformer as users would serve it themselves, and the cost of a large dictionary."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import jieba
import onnxruntime
import torch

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


def peers(bench: Bench) -> None:
    if bench.tagger.manifest.architecture != "transformer":
        return
    report = bench.report
    slow = report.add(_pipeline(bench))
    for row in report.rows:
        if row.name.startswith("zhtag, lists"):
            report.find("Lists against the pipeline", f"{row.speed / slow.speed:.1f} times")
    report.add(_plain_export(bench))


def dictionary(bench: Bench) -> None:
    path = Path(jieba.__file__).with_name("dict.txt")
    words = load_dictionary(path)
    with bench.serve() as bare, bench.serve("--dictionary", path) as loaded:
        seconds = loaded.ready_seconds - bare.ready_seconds
    bench.report.find(f"Loading jieba's dictionary, {len(words):,} entries", f"{seconds:.1f} s")
    without, with_it = (
        min(timed(partial(bench.tagger.segment, bench.texts, dictionary=each)) for _ in range(5))
        for each in (None, words)
    )
    added = with_it - without
    cost = f"{added / without:.0%} more time, or {added / bench.characters * 1e6:.2f} µs a character"
    bench.report.find("Tagging with that dictionary", cost)
