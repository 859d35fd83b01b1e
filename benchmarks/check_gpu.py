"""Checks that CUDA is live and that fp16 agrees with the CPU, then prints throughput and latency."""

import argparse
import sys
from pathlib import Path

import orjson

from client import drive, lists, singles
from processes import ZHTAG, Running
from texts import own_sentences
from zhtag import Tagger, ZhtagError

AGREEMENT = 99.8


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--text", type=Path, help="a sentence on each line (default: made-up ones)")
    parser.add_argument("--workers", default="1")
    parser.add_argument("--rehearse", action="store_true", help="run the fp16 graph on the CPU, briefly")
    options = parser.parse_args()
    texts = options.text.read_text("utf-8-sig").splitlines() if options.text else own_sentences()
    texts, repeats = (texts[:30], 1) if options.rehearse else (texts[:2000], 40)
    device = "cpu" if options.rehearse else "cuda"

    half = Tagger.load(options.model, "cpu" if options.rehearse else "cuda", precision="fp16")
    print(f"{half.session.provider} is live, in {half.session.precision}")
    tags, expected = (
        all_tags(half, texts),
        all_tags(Tagger.load(options.model, "cpu", precision="fp32"), texts),
    )
    agreement = 100 * sum(a == b for a, b in zip(tags, expected, strict=True)) / len(tags)
    print(f"{agreement:.3f}% of {len(tags):,} tags agree with fp32 on the CPU; {AGREEMENT}% must")

    model = ("--model", options.model) if options.model else ()
    with Running(*ZHTAG, "--device", device, "--workers", options.workers, *model) as server:
        print("the service reports", orjson.loads(server.get("/info"))["provider"])
        for name, sent, requests, clients in (
            ("lists of 512, 8 clients", texts * repeats, lists(texts * repeats, 512), 8),
            ("single texts, 128 clients", texts, singles(texts), 128),
            ("single texts, 1 client", texts[:30], singles(texts[:30]), 1),
        ):
            drive(server.port, requests[:clients], clients)
            load = drive(server.port, requests, clients)
            load.results()
            speed = sum(map(len, sent)) / load.seconds
            latency = f"p50 {load.milliseconds(50):.1f} ms, p99 {load.milliseconds(99):.1f} ms"
            print(f"{name}: {speed:,.0f} characters/s, {latency}")
    sys.exit(agreement < AGREEMENT)


if __name__ == "__main__":
    try:
        main()
    except ZhtagError as error:
        sys.exit(f"FAILED: {error}")
