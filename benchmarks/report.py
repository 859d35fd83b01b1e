"""The benchmark's tables and plot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from zhtag_export.corpora.sentence import Sentence
from zhtag_export.evaluation.scoring import Score


@dataclass
class Row:
    name: str
    speed: float
    p50: float | None = None
    p99: float | None = None
    megabytes: float | None = None
    f1: float | None = None


def f1(gold: Sequence[Sentence], spans: Sequence[Iterable[Sequence[int]]]) -> float:
    wanted = {(index, start, end) for index, each in enumerate(gold) for start, end, _ in each.words or ()}
    found = {(index, start, end) for index, each in enumerate(spans) for start, end in each}
    return Score.of(len(wanted & found), len(found), len(wanted)).f1


@dataclass
class Report:
    rows: list[Row] = field(default_factory=list)
    findings: list[tuple[str, str]] = field(default_factory=list)
    curve: dict[int, Row] = field(default_factory=dict)  # Single texts, by the number of clients.

    def add(self, row: Row) -> Row:
        self.rows.append(row)
        print(_line(row), flush=True)
        return row

    def find(self, measure: str, value: str) -> None:
        self.findings.append((measure, value))
        print(f"| {measure} | {value} |", flush=True)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        lines = [
            "| Run | Characters/s | p50 ms | p99 ms | MB | F1 |",
            "|---|--:|--:|--:|--:|--:|",
            *map(_line, self.rows),
        ]
        lines += ["", "| Measure | Result |", "|---|---|", *(f"| {a} | {b} |" for a, b in self.findings)]
        (folder / "results.md").write_text("\n".join(lines) + "\n", "utf-8")
        if self.curve:
            self._plot(folder / "latency.png")

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figure.subplots()
        speeds = [row.speed for row in self.curve.values()]
        for name in ("p50", "p99"):
            axes.plot(speeds, [getattr(row, name) for row in self.curve.values()], "o-", label=name)
        for clients, row in self.curve.items():
            axes.annotate(
                str(clients), (row.speed, row.p50 or 0), xytext=(6, -10), textcoords="offset points"
            )
        axes.set(
            xlabel="Characters a second", ylabel="Milliseconds", yscale="log", xlim=(0, 1.1 * max(speeds))
        )
        axes.set_title("Single sentences, by the number of clients")
        axes.legend()
        figure.savefig(path, dpi=100)


def _line(row: Row) -> str:
    cells = (
        (row.speed, ",.0f"),
        (row.p50, ",.1f"),
        (row.p99, ",.1f"),
        (row.megabytes, ".0f"),
        (row.f1, ".1f"),
    )
    return (
        f"| {row.name} | "
        + " | ".join("" if value is None else format(value, style) for value, style in cells)
        + " |"
    )
