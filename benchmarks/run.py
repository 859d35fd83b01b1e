"""The benchmark. It starts real servers on loopback, checks their answers, and writes tables and a plot."""

import argparse
from pathlib import Path

import peers
import speed
import stress
from bench import Bench
from report import Report
from texts import gold_sentences
from zhtag.cli.options import add_model, load_tagger

PARTS = {
    "serving": speed.serving,
    "peers": peers.peers,
    "dictionary": peers.dictionary,
    "overhead": speed.overhead,
    "growth": speed.growth,
    "load": stress.load,
    "soak": stress.soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--gold", type=Path, help="segmented sentences (default: the PKU test set, fetched)")
    parser.add_argument(
        "--sentences", type=int, help="default: 4,000; for a transformer on a CPU 400; on CUDA 40,000"
    )
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/benchmark"))
    add_model(parser)
    options = parser.parse_args()
    tagger, gold = load_tagger(options), gold_sentences(options.gold)
    on_a_cpu = 400 if tagger.manifest.architecture == "transformer" else 4000
    count = options.sentences or (40_000 if tagger.session.device == "cuda" else on_a_cpu)
    bench = Bench(
        tagger, (gold * (count // len(gold) + 1))[:count], options.workers, options.rounds, Report()
    )
    print(f"{count} sentences, {bench.characters} characters, {tagger.session.provider}")
    for name in options.only:
        PARTS[name](bench)
        bench.report.write(options.out)


if __name__ == "__main__":
    main()
