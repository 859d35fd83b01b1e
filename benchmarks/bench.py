"""What the parts of the benchmark share: the sentences, the right answers and the bare session."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import psutil

from client import Load
from processes import ZHTAG, Running
from report import Report, Row, f1
from zhtag import Tagger
from zhtag.text.arrays import Ids
from zhtag.text.document import CLS, SEP, encode
from zhtag_export.corpora.sentence import Sentence


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def megabytes(server: Running) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6


@dataclass
class Bench:
    tagger: Tagger
    gold: list[Sentence]
    workers: int
    rounds: int
    report: Report

    @cached_property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.gold]

    @cached_property
    def characters(self) -> int:
        return sum(map(len, self.texts))

    @cached_property
    def expected(self) -> dict[str, list[str]]:
        return {
            text: each.words for text, each in zip(self.texts, self.tagger.segment(self.texts), strict=True)
        }

    @property
    def words_need_session(self) -> bool:
        return bool(self.tagger.model.session_heads(["fine"]))

    def serve(self, *options: object) -> Running:
        device = self.tagger.session.device
        return Running(
            *ZHTAG,
            "--model",
            self.tagger.folder.path,
            "--device",
            device,
            "--workers",
            self.workers,
            *options,
        )

    def batches(self, texts: Sequence[str], tokens: int) -> list[Ids]:
        """Padded and sorted by length: the best that a caller of the bare session could do."""
        rows = sorted(
            ([CLS, *encode([text], self.tagger.folder.character_ids).tokens[:-1], SEP] for text in texts),
            key=len,
        )
        batches = []
        while rows:
            width = len(rows[-1])
            taken = [rows.pop() for _ in range(min(max(tokens // width, 1), len(rows)))]
            batches.append(np.array([row + [0] * (width - len(row)) for row in taken], np.int32))
        return batches

    def bare_seconds(self, batches: Sequence[Ids]) -> list[float]:
        return [timed(lambda batch=batch: self.tagger.session.run(batch, ["fine"])) for batch in batches]  # type: ignore[misc]

    def checked(self, name: str, loads: Sequence[Load], texts: Sequence[str], server: Running) -> Row:
        """The median of `loads`, whose answers must be the library's, but for fp16's rounding."""
        for load in loads:
            wrong = sum(
                each["words"] != self.expected[text] for text, each in zip(texts, load.results(), strict=True)
            )
            if wrong > (len(texts) / 100 if self.tagger.session.device == "cuda" else 0):
                raise SystemExit(f"{name}: {wrong} of {len(texts)} answers differ from the library's")
        seconds = statistics.median_high(load.seconds for load in loads)
        load = next(load for load in loads if load.seconds == seconds)
        score = f1(self.gold, [each["spans"] for each in load.results()]) if texts == self.texts else None
        speed = sum(map(len, texts)) / seconds
        return self.report.add(
            Row(name, speed, load.milliseconds(50), load.milliseconds(99), megabytes(server), score)
        )
