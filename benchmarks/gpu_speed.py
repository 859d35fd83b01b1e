"""One model's speed in PyTorch, in the bare session, in the library and in the service."""

import copy
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch

from client import drive, lists, singles
from processes import ZHTAG, Running
from zhtag import Tagger
from zhtag.model.names import bundled_path
from zhtag.text.arrays import Ids
from zhtag_export.convert import export
from zhtag_export.network.checkpoint import extra, load_checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.transformer import Network

_HEAD, _ROUNDS = "fine", 3


def write_untrained_base(path: Path, shrunk: bool) -> Path:
    """BERT-base's shape, with the vocabulary and heads of `news`. Speed does not depend on the weights."""
    news = load_checkpoint(bundled_path("news"))
    config = copy.deepcopy(news.config)
    config.update({"hidden_size": 48, "intermediate_size": 96} if shrunk else {})
    config.num_hidden_layers = 12
    torch.manual_seed(0)
    untrained = replace(news, config=config, tensors=Network(config, news.heads).tensors())
    export(untrained, path, f"untrained-bert-12x{config.hidden_size}")
    return path


def _seconds(work: Callable[[], object]) -> float:
    """The median of a few rounds, after one to warm up."""
    times = []
    for _ in range(1 + _ROUNDS):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def _eager_seconds(tagger: Tagger, batches: Sequence[Ids]) -> float:
    """From ids on the host to fp32 logits on the host, as the session is timed."""
    checkpoint, device = load_checkpoint(tagger.folder.path), torch.device(tagger.session.device_name)
    network = build_network(checkpoint).to(device)
    # Pure fp16 is the faster, but the networks with an LSTM keep parts in fp32.
    mixed = checkpoint.architecture == "lexicon" or bool(extra(checkpoint.config, "lstm_heads"))
    if device.type == "cuda" and not mixed:
        network.half()

    def run() -> None:
        for batch in batches:
            rows = torch.from_numpy(batch).to(device).long()
            owners = (rows > 0) * torch.arange(1, len(rows) + 1, device=device)[:, None] if mixed else rows
            network.logits(_HEAD, network.encode(rows), owners).float().cpu()

    with torch.no_grad(), torch.autocast(device.type, enabled=device.type == "cuda" and mixed):
        return _seconds(run)


def measure(tagger: Tagger, texts: list[str], repeats: int, workers: str) -> None:
    session, many = tagger.session, texts * repeats

    def show(name: str, sent: Sequence[str], seconds: float, more: str = "") -> None:
        print(f"  {name}: {sum(map(len, sent)) / seconds:,.0f} characters/s{more}", flush=True)

    with patch.object(session, "run", wraps=session.run) as recorded:
        tagger.segment(many)
    batches = [call.args[0] for call in recorded.call_args_list]
    if session.device == "cpu" or torch.cuda.is_available():
        show("PyTorch eager", many, _eager_seconds(tagger, batches))
        torch.cuda.empty_cache()
    else:
        print(f"  PyTorch eager: NOT MEASURED, since torch {torch.__version__} finds no GPU")
    show("bare session", many, _seconds(lambda: [session.run(each, [_HEAD])[0].size for each in batches]))
    show("library", many, _seconds(lambda: tagger.segment(many)))

    model = "--model", tagger.folder.path, "--device", session.device, "--precision", session.precision
    with Running(*ZHTAG, *model, "--workers", workers) as server:
        for name, sent, requests, clients in (
            ("lists of 512, 8 clients", many, lists(many, 512), 8),
            ("single texts, 128 clients", texts, singles(texts), 128),
            ("single texts, 1 client", texts[:30], singles(texts[:30]), 1),
        ):
            drive(server.port, requests[:clients], clients)
            load = drive(server.port, requests, clients)
            load.results()
            latency = f", p50 {load.milliseconds(50):.1f} ms, p99 {load.milliseconds(99):.1f} ms"
            show(f"service, {name}", sent, load.seconds, latency)
