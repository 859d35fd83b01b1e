"""The service against the bare session, and without the model."""

import statistics

from bench import Bench, megabytes
from client import drive, lists, request, singles
from processes import REPLAY, Running, off_the_servers_core
from report import Row
from texts import AWKWARD, repeated

_LIST = 256


def serving(bench: Bench) -> None:
    report, texts = bench.report, bench.texts
    bench.expected  # noqa: B018
    with bench.serve() as server:
        report.find("Start to ready", f"{server.ready_seconds:.1f} s")

        def measured(name: str, requests: list[bytes], clients: int) -> Row:
            loads = [drive(server.port, requests, clients) for _ in range(bench.rounds)]
            return bench.checked(name, loads, texts, server)

        measured(f"zhtag, lists of {_LIST}", lists(texts, _LIST), 4)
        for clients in (1, 4, 16, 128):
            report.curve[clients] = measured(
                f"zhtag, single texts, clients: {clients}", singles(texts), clients
            )
        _documents(bench, server)
        if bench.words_need_session:
            _against_the_bare_session(bench, server)


def _documents(bench: Bench, server: Running) -> None:
    documents = ["".join(bench.texts[at : at + 200]) for at in range(0, len(bench.texts), 200)]
    load = drive(server.port, singles(documents), 2)
    assert ["".join(each["words"]) for each in load.results()] == [
        "".join(each.split()) for each in documents
    ]
    speed, latencies = bench.characters / load.seconds, (load.milliseconds(50), load.milliseconds(99))
    bench.report.add(Row("zhtag, documents of 200 sentences", speed, *latencies, megabytes(server)))


def _against_the_bare_session(bench: Bench, server: Running) -> None:
    report, texts = bench.report, bench.texts
    batches = bench.batches(texts, bench.tagger.session.batch_tokens)
    # In turn, so that a noisy machine slows all three alike.
    rounds = [
        (
            sum(bench.bare_seconds(batches)),
            drive(server.port, lists(texts, _LIST), 4).seconds,
            drive(server.port, singles(texts), 128).seconds,
        )
        for _ in range(bench.rounds)
    ]
    bare, in_lists, singly = map(statistics.median, zip(*rounds, strict=True))
    report.add(Row("Bare ONNX session", bench.characters / bare))
    report.find("Lists against the bare session", f"{bare / in_lists:.0%}")
    report.find("128 clients against the bare session", f"{bare / singly:.0%}")

    sentence = min(texts, key=lambda text: abs(len(text) - 20))
    extra = [
        drive(server.port, singles([sentence] * 30), 1).milliseconds(50)
        - 1000 * statistics.median(bench.bare_seconds(bench.batches([sentence] * 30, 1)))
        for _ in range(3 * bench.rounds)
    ]
    report.find("One sentence, above the bare session", f"{statistics.median(extra):.1f} ms")

    sent = (texts * 600)[:600]
    before = server.metric("zhtag_batch_size_count")
    words = [each["words"] for each in drive(server.port, singles(sent), 48).results()]
    same = "the same" if words == [bench.expected[text] for text in sent] else "not the same"
    count = server.metric("zhtag_batch_size_count") - before
    report.find("600 sentences from 48 clients", f"{count:.0f} batches, {same} words")


def overhead(bench: Bench) -> None:
    if not bench.words_need_session:
        return
    texts = bench.texts
    bench.expected  # noqa: B018
    with Running(*REPLAY, "--model", bench.tagger.folder.path) as server, off_the_servers_core():
        drive(server.port, lists(texts, _LIST), 1)
        many = texts * (2_000_000 // bench.characters + 1)
        loads = [drive(server.port, lists(many, 1024), 2) for _ in range(bench.rounds)]
        bench.checked("All but the model, one core, lists of 1,024", loads, many, server)
        many = many[:6000]
        loads = [drive(server.port, singles(many), 128) for _ in range(bench.rounds)]
        row = bench.checked("All but the model, one core, clients: 128", loads, many, server)
        bench.report.find(
            "All but the model, single requests",
            f"{row.speed * len(many) / sum(map(len, many)):,.0f} a second",
        )
        bench.checked(
            "All but the model, one core, clients: 1",
            [drive(server.port, singles(many[:1000]), 1)],
            many[:1000],
            server,
        )

        bench.report.find(
            "Time for 200,000 characters over 20,000, without the model", _growth(server, 20_000, 6)
        )


def _growth(server: Running, size: int, repeats: int) -> str:
    ratios = []
    for name, unit in AWKWARD.items():
        bodies = [request("/analyze", {"text": repeated(unit, each)}) for each in (size, 10 * size)]
        replies = drive(server.port, bodies * repeats, 1).replies
        assert all(reply.status == 200 for reply in replies)
        short, long = (min(reply.seconds for reply in replies[start::2]) for start in (0, 1))
        ratios.append(f"{name} {long / short:.1f}")
    return ", ".join(ratios)


def growth(bench: Bench) -> None:
    with bench.serve() as server:
        bench.report.find("Time for 8,000 characters over 800", _growth(server, 800, 2))
