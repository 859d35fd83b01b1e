"""One model's speed in PyTorch, in the bare session, in the library and in the service."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest.mock import patch

import torch
from transformers import BertConfig

from client import drive, request
from processes import ZHTAG, Running
from zhtag import Tagger
from zhtag.model.folder import open_folder
from zhtag.text.arrays import Ids
from zhtag_export.convert.folder import export
from zhtag_export.network.checkpoint import Checkpoint, extra, load_checkpoint
from zhtag_export.network.encoders import build_network
from zhtag_export.network.transformer import Network

_HEAD, _ROUNDS = "ner", 3  # Words may come from an edge network, which never runs on a GPU.


def write_untrained_base(path: Path, shrunk: bool) -> Path:
    """BERT-base's shape, with the characters and heads of `fast`. Speed does not depend on the weights."""
    fast = open_folder()
    heads, window, ids = fast.manifest.heads, fast.manifest.window, fast.character_ids
    config = BertConfig(vocab_size=int(ids.max()) + 1, max_position_embeddings=window, type_vocab_size=1)
    if shrunk:
        config.update({"hidden_size": 48, "intermediate_size": 96})
    torch.manual_seed(0)
    untrained = Checkpoint(config, Network(config, heads).tensors(), heads, window, ids)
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
        tagger.ner(many)
    batches = [call.args[0] for call in recorded.call_args_list]
    if session.device == "cpu" or torch.cuda.is_available():
        part = ", for the transformer alone" if tagger.manifest.joined else ""
        show("PyTorch eager", many, _eager_seconds(tagger, batches), part)
        torch.cuda.empty_cache()
    else:
        print(f"  PyTorch eager: NOT MEASURED, since torch {torch.__version__} finds no GPU")
    show("bare session", many, _seconds(lambda: [session.run(each, [_HEAD])[0].size for each in batches]))
    show("library", many, _seconds(lambda: tagger.ner(many)))

    lists = [request("/ner", {"texts": many[at : at + 512]}) for at in range(0, len(many), 512)]
    singles = [request("/ner", {"text": text}) for text in texts]
    model = "--model", tagger.folder.path, "--device", session.device, "--precision", session.precision
    with Running(*ZHTAG, *model, "--workers", workers) as server:
        for name, sent, requests, clients in (
            ("lists of 512, 8 clients", many, lists, 8),
            ("single texts, 128 clients", texts, singles, 128),
            ("single texts, 1 client", texts[:30], singles[:30], 1),
        ):
            drive(server.port, requests[:clients], clients)
            load = drive(server.port, requests, clients)
            load.results()
            latency = f", p50 {load.milliseconds(50):.1f} ms, p99 {load.milliseconds(99):.1f} ms"
            show(f"service, {name}", sent, load.seconds, latency)
